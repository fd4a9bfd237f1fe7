"""The CEA LIST system (Kodelja et al., TAC 2017): a convolutional network over a window around each token."""

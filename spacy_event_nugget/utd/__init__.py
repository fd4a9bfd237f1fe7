"""The UTD system of Lu and Ng (TAC KBP 2016): nearest-neighbour nuggets, an SVM for realis and sieves for hoppers."""

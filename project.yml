title: "spacy_event_nugget"
description: >-
  Train and evaluate event detectors on public corpora. Data comes from the pinned URLs in assets/sources.tsv, or
  from the folder that EVENT_NUGGET_MIRROR names, and is checked against its checksums.

vars:
  casie: "--paths.train corpus/casie/split1/train.spacy --paths.dev corpus/casie/split1/dev.spacy"
  english: "--paths.train corpus/english/train --paths.dev corpus/english/dev.spacy"
  ecbplus: "--paths.train corpus/ecbplus/train.spacy --paths.dev corpus/ecbplus/dev.spacy"
  from_scratch: "--initialize.components.event_hopper.from_bundled false"
  english_hopper: >-
    --paths.train corpus/english_hopper/train.spacy --paths.dev corpus/english_hopper/dev.spacy
    --training.max_steps 2400 --training.eval_frequency 1200 --training.batcher.steps_per_epoch 200
  cache: "--paths.cache corpus/parsed"
  taught_chinese: >-
    --components.event_nugget.model.soft_targets true
    --training.max_steps 5000 --training.eval_frequency 5000
  # Your Rich ERE release, and options such as "--mask-quotes --test OTHER_RELEASE".
  ere_folder: "assets/downloads/ere"
  ere_options: ""
  # The paper's protocol is "--runs 10 --max-epochs 20 --patience 3", which trains on every candidate.
  cea_schemes: "--runs 2 --max-epochs 6 --patience 2 --components.event_nugget.model.negative_share 0.015"
  cea_ablations: "--runs 1 --max-epochs 4 --components.event_nugget.model.negative_share 0.015"

directories: [corpus, metrics, training]

workflows:
  train: [convert-casie, train-casie, evaluate-casie]
  train-blank: [convert-casie, train-casie-blank, evaluate-casie-blank]
  splits: [convert-casie, casie-splits]
  taught: [convert-casie, casie-taught]
  transfer: [convert-casie, casie-transfer]
  ecbplus: [convert-ecbplus, train-ecbplus, evaluate-ecbplus]
  english: [convert-english, train-english, train-english-hopper, evaluate-english]
  ere: [convert-ere, train-ere, score-ere]
  cea: [convert-casie, cea-schemes, cea-ablations]
  utd: [convert-casie, convert-fewfc, convert-cec, utd-casie, utd-fewfc, utd-cec, lexicon]
  fewfc: [convert-fewfc, train-fewfc]
  cec: [convert-cec, train-cec]
  fewfc-taught: [convert-fewfc, train-fewfc-taught]
  cec-taught: [convert-cec, train-cec-taught]
  benchmark: [convert-casie, train-compared, compare]

commands:
  - name: convert-casie
    help: Fetch CASIE and write its five splits
    script:
      - python -m scripts.install_pipeline en_core_web_sm
      - python -m scripts.fetch casie
      - python -m scripts.convert_casie 1 2 3 4 5
    deps: [assets/sources.tsv]
    outputs: [corpus/casie/split1, corpus/casie/split2, corpus/casie/split3, corpus/casie/split4, corpus/casie/split5]

  - name: train-casie
    help: Train the detector and the linker on CASIE split 1
    script:
      - python -m spacy train configs/config.cfg ${vars.casie} -o training/casie
    deps: [configs/config.cfg, corpus/casie/split1]
    outputs: [training/casie/model-best]

  - name: evaluate-casie
    help: Score them on the test articles, from raw text
    script:
      - python -m spacy_event_nugget convert corpus/casie/split1/test.spacy metrics/casie-gold.jsonl
      - python -m spacy_event_nugget annotate metrics/casie-gold.jsonl --model training/casie/model-best -o metrics/casie-system.jsonl
      - python -m spacy_event_nugget score metrics/casie-gold.jsonl metrics/casie-system.jsonl
      - python -m scripts.evaluate_hoppers corpus/casie/split1/test.spacy --model training/casie/model-best

  - name: train-casie-blank
    help: Train on CASIE split 1 with no parser
    script:
      - python -m spacy train configs/blank.cfg ${vars.casie} -o training/casie-blank
    deps: [configs/blank.cfg, corpus/casie/split1]
    outputs: [training/casie-blank/model-best]

  - name: evaluate-casie-blank
    help: Score that pipeline on the test articles
    script:
      - python -m spacy_event_nugget convert corpus/casie/split1/test.spacy metrics/casie-blank-gold.jsonl
      - python -m spacy_event_nugget annotate metrics/casie-blank-gold.jsonl --model training/casie-blank/model-best -o metrics/casie-blank-system.jsonl
      - python -m spacy_event_nugget score metrics/casie-blank-gold.jsonl metrics/casie-blank-system.jsonl

  - name: casie-splits
    help: Train and score the default config on all five splits
    script:
      - python -m scripts.casie_experiments splits 1 2 3 4 5

  - name: casie-taught
    help: The same, with teacher-labelled articles beside each split's own
    script:
      - python -m scripts.teaching.build_corpus casie1 casie2 casie3 casie4 casie5
      - python -m scripts.casie_experiments taught 1 2 3 4 5
      - python -m scripts.casie_experiments taught 1 --blank

  - name: casie-transfer
    help: Measure what the bundled weights gain with 25 and 100 documents
    script:
      - python -m scripts.casie_experiments transfer 25 100

  - name: convert-ecbplus
    help: Fetch ECB+ and MEANTIME
    script:
      - python -m scripts.install_pipeline en_core_web_sm
      - python -m scripts.fetch ecbplus meantime
      - python -m scripts.convert_ecbplus
      - python -m scripts.convert_meantime

  - name: train-ecbplus
    help: Train the linker on ECB+ alone
    script:
      - python -m spacy train configs/hopper.cfg ${vars.ecbplus} ${vars.cache} ${vars.from_scratch} -o training/ecbplus

  - name: evaluate-ecbplus
    help: Score it on ECB+ and MEANTIME, beside the rules
    script:
      - python -m scripts.evaluate_hoppers corpus/ecbplus/test.spacy --model training/ecbplus/model-best --cache corpus/parsed --output metrics/ecbplus.json
      - python -m scripts.evaluate_hoppers corpus/meantime/test.spacy --model training/ecbplus/model-best --cache corpus/parsed --output metrics/meantime.json

  - name: train-english-hopper
    help: Train the bundled linker with the parse and without, replace the package's weights and score them
    script:
      - python -m scripts.fetch text ecbplus
      - python -m scripts.english.hopper_data
      - python -m spacy train configs/hopper.cfg ${vars.english_hopper} ${vars.from_scratch} ${vars.cache} -o training/english_hopper/parsed
      - python -m spacy train configs/hopper.cfg ${vars.english_hopper} ${vars.from_scratch} --paths.base null -o training/english_hopper/plain
      - python -m scripts.english.export training/english_hopper/parsed/model-last training/english_hopper/plain/model-last
      - python -m scripts.evaluate_hoppers corpus/english_hopper/test.spacy --cache corpus/parsed
      - python -m scripts.evaluate_hoppers corpus/english_hopper/test.spacy --cache corpus/parsed --no-parse

  - name: convert-english
    help: Put the committed labels back on their public text
    script:
      - python -m scripts.install_pipeline en_core_web_sm
      - python -m scripts.fetch text maven meantime
      - python -m scripts.english.build_corpus

  - name: train-english
    help: Train the bundled detector with the parse and without, and replace the package's weights
    script:
      - python -m spacy train configs/english.cfg ${vars.english} ${vars.cache} -o training/english/parsed
      - python -m spacy train configs/english.cfg ${vars.english} --paths.base null -o training/english/plain
      - python -m scripts.english.export training/english/parsed/model-best training/english/plain/model-best

  - name: evaluate-english
    help: Score the bundled weights on the test set, the plain sentences and MEANTIME
    script:
      - python -m scripts.english.evaluate test

  - name: convert-ere
    help: Split a Rich ERE release and write its gold TBF
    script:
      - python -m scripts.convert_ere "${vars.ere_folder}" ${vars.ere_options}

  - name: train-ere
    help: Train on that release
    script:
      - python -m spacy train configs/config.cfg --paths.train corpus/ere/train.spacy --paths.dev corpus/ere/dev.spacy -o training/ere

  - name: score-ere
    help: Write a TBF file for its test documents, and score it
    script:
      - python -m spacy_event_nugget annotate corpus/ere/test_texts.jsonl --model training/ere/model-best -o metrics/ere/system.tbf
      - python -m spacy_event_nugget score corpus/ere/test.tbf metrics/ere/system.tbf --official

  - name: cea-schemes
    help: Train the CEA LIST system under its three schemes
    script:
      - python -m scripts.install_pipeline en_core_web_lg
      - python -m scripts.cea.schemes corpus/casie/split1 metrics/cea-schemes.json training/cea ${vars.cache} ${vars.cea_schemes}

  - name: cea-ablations
    help: Compare places for dropout and sets of word vectors in the CEA LIST system
    script:
      - python -m scripts.install_pipeline en_core_web_lg en_core_web_md
      - python -m scripts.cea.ablations corpus/casie/split1 metrics/cea-ablations.json ${vars.cache} ${vars.cea_ablations}

  - name: utd-casie
    help: Train and score the UTD system on CASIE split 1
    script:
      - python -m spacy train configs/utd.cfg ${vars.casie} ${vars.cache} -o training/utd/casie
      - python -m scripts.evaluate_utd training/utd/casie/model-best corpus/casie/split1 --cache corpus/parsed --output metrics/utd/casie.json

  - name: convert-fewfc
    help: Fetch and split FewFC
    script:
      - python -m pip install --quiet spacy-pkuseg
      - python -m scripts.install_pipeline zh_core_web_sm zh_core_web_md
      - python -m scripts.fetch fewfc
      - python -m scripts.convert_chinese fewfc
    outputs: [corpus/fewfc]

  - name: train-fewfc
    help: Train and score the default network on FewFC
    script:
      - python -m spacy train configs/chinese.cfg --paths.train corpus/fewfc/train_and_dev.spacy --paths.dev corpus/fewfc/dev.spacy ${vars.cache} --training.batcher.steps_per_epoch 350 -o training/fewfc
      - python -m scripts.evaluate_chinese training/fewfc/model-last corpus/fewfc/test.spacy --output metrics/fewfc.json

  - name: train-fewfc-taught
    help: The same, with teacher-labelled text beside FewFC's own
    script:
      - python -m scripts.teaching.build_corpus fewfc
      - python -m spacy train configs/chinese.cfg --paths.train corpus/taught/fewfc --paths.dev corpus/fewfc/dev.spacy ${vars.cache} ${vars.taught_chinese} --corpora.train.repeats '{"gold":2}' --training.batcher.steps_per_epoch 1000 -o training/fewfc-taught
      - python -m scripts.evaluate_chinese training/fewfc-taught/model-last corpus/fewfc/test.spacy --output metrics/fewfc-taught.json

  - name: utd-fewfc
    help: Train and score the UTD system on FewFC
    script:
      - python -m spacy train configs/utd_zh.cfg --paths.train corpus/fewfc/train.spacy --paths.dev corpus/fewfc/dev.spacy ${vars.cache} -o training/utd/fewfc
      - python -m scripts.evaluate_utd training/utd/fewfc/model-best corpus/fewfc --base zh_core_web_sm --cache corpus/parsed --output metrics/utd/fewfc.json

  - name: convert-cec
    help: Fetch and split CEC
    script:
      - python -m pip install --quiet spacy-pkuseg
      - python -m scripts.install_pipeline zh_core_web_sm zh_core_web_md
      - python -m scripts.fetch cec
      - python -m scripts.convert_chinese cec
    outputs: [corpus/cec]

  - name: train-cec
    help: Train and score the default network on CEC
    script:
      - python -m spacy train configs/chinese.cfg --paths.train corpus/cec/train_and_dev.spacy --paths.dev corpus/cec/dev.spacy ${vars.cache} -o training/cec
      - python -m scripts.evaluate_chinese training/cec/model-last corpus/cec/test.spacy --output metrics/cec.json

  - name: train-cec-taught
    help: The same, with teacher-labelled text beside CEC's own
    script:
      - python -m scripts.teaching.build_corpus cec
      - python -m spacy train configs/chinese.cfg --paths.train corpus/taught/cec --paths.dev corpus/cec/dev.spacy ${vars.cache} ${vars.taught_chinese} --corpora.train.repeats '{"gold":2}' --training.batcher.steps_per_epoch 700 -o training/cec-taught
      - python -m scripts.evaluate_chinese training/cec-taught/model-last corpus/cec/test.spacy --output metrics/cec-taught.json

  - name: utd-cec
    help: Train and score the UTD system on CEC
    script:
      - python -m spacy train configs/utd_zh.cfg --paths.train corpus/cec/train.spacy --paths.dev corpus/cec/dev.spacy ${vars.cache} -o training/utd/cec
      - python -m scripts.evaluate_utd training/utd/cec/model-best corpus/cec --base zh_core_web_sm --cache corpus/parsed --output metrics/utd/cec.json

  - name: lexicon
    help: Score the lemma lexicon and the ceilings of its limits on trigger length
    script:
      - python -m scripts.lexicon_baseline corpus/casie/split1 --max-length 1 --cache corpus/parsed --output metrics/lexicon/casie-1.json
      - python -m scripts.lexicon_baseline corpus/casie/split1 --cache corpus/parsed --output metrics/lexicon/casie.json
      - python -m scripts.lexicon_baseline corpus/fewfc --base zh_core_web_sm --cache corpus/parsed --output metrics/lexicon/fewfc.json
      - python -m scripts.lexicon_baseline corpus/cec --base zh_core_web_sm --cache corpus/parsed --output metrics/lexicon/cec.json

  - name: train-compared
    help: Train our pipelines and spaCy's ner and spancat, and record what each cost
    script:
      - python -m benchmarks.train casie casie-blank ner spancat
      - python -m scripts.teaching.build_corpus casie1
      - python -m scripts.casie_experiments taught 1
    deps: [configs/config.cfg, configs/blank.cfg, corpus/casie/split1]
    outputs: [training/casie/cost.json, training/casie-blank/cost.json, training/ner/cost.json, training/spancat/cost.json, training/casie-taught1/model-best]

  - name: compare
    help: Measure speed, memory and accuracy beside the peers
    script:
      - python -m benchmarks.compare
      - python -m benchmarks.scaling

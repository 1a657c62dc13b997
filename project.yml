title: "spacy-milie"
description: "Train, evaluate and package the `milie` pipe. docs/training.md is the manual."

vars:
  # Or a folder laid out as OWNER/REPO/COMMIT/PATH: `spacy project assets . --vars.base FOLDER`
  base: "https://raw.githubusercontent.com"
  labels: "assets/labels"
  dev_share: 0.06
  steps: 6000
  gpu: -1
  weights: "spacy_milie/weights"
  split: "dev"
  lang: "en"
  version: "0.1.0"
  own_labels: "assets/example.jsonl"
  own_steps: 200
  own_weights: "training/own-weights"
  ablation_steps: 400
  # A budget for two cores. Set it to "" for the paper's own configuration.
  paper_budget: >-
    --components.milie.model.tok2vec.name sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    --components.milie.model.tok2vec.layers 6 --components.milie.model.encoder_rate 0.1
    --training.batcher.size 8 --training.max_steps 4000 --training.eval_frequency 5000
    --training.optimizer.learn_rate.initial_rate 0.002 --training.optimizer.learn_rate.warmup_steps 400

directories: ["corpus", "training", "packages"]

workflows:
  train: [convert, fit, calibrate, export]
  paper: [convert, fit-paper, evaluate-paper]
  ablate: [convert, fit-ablations, evaluate-ablations]
  finetune: [convert-own, fit-own, export-own]

commands:
  - name: convert
    help: "Verify the assets, join the labels to their sentences, and parse them"
    script:
      - "python -m spacy_milie convert '${vars.labels}' -o corpus/main --dev-share ${vars.dev_share} --project ."
    deps: ["${vars.labels}"]
    outputs: ["corpus/main"]

  - name: fit
    help: "Train from the base model"
    script:
      - "python -m spacy train configs/milie.cfg -o training/main --training.max_steps ${vars.steps} --gpu-id ${vars.gpu}"
    deps: ["corpus/main", "configs/milie.cfg"]
    outputs: ["training/main/model-last"]

  - name: calibrate
    help: "Fit the confidence on BenchIE's dev split, and the dynamic pathway on held-out labels"
    script:
      - "python -m spacy_milie calibrate training/main/model-last training/main/calibrated"
    deps: ["training/main/model-last"]
    outputs: ["training/main/calibrated"]

  - name: export
    help: "Write the weights that the package ships"
    script:
      - "python -m spacy_milie export training/main/calibrated '${vars.weights}'"
    deps: ["training/main/calibrated"]
    outputs: ["${vars.weights}"]

  - name: evaluate
    help: "Print and save the benchmark table of the exported weights"
    script:
      - "python -m spacy_milie evaluate training/metrics --split ${vars.split} --weights '${vars.weights}'"
    deps: ["${vars.weights}"]
    no_skip: true

  - name: evaluate-deepex
    help: "Print and save the tables of the zero-shot pipe"
    script:
      - "python -m spacy_milie evaluate training/metrics --split ${vars.split} --extractor deepex"
    no_skip: true

  - name: analyze
    help: "Make the paper's tables and figures for the exported weights, on dev"
    script:
      - "python -m spacy_milie analyze training/metrics --weights '${vars.weights}'"
    deps: ["${vars.weights}", "corpus/main"]
    no_skip: true

  - name: fit-paper
    help: "Train the paper's architecture"
    script:
      - "python -m spacy train configs/paper.cfg -o training/paper --gpu-id ${vars.gpu} ${vars.paper_budget}"
    deps: ["corpus/main", "configs/paper.cfg"]
    outputs: ["training/paper/model-last"]

  - name: evaluate-paper
    help: "Score the paper's architecture on dev"
    script:
      - "python -m spacy_milie compare training/metrics/paper.md training/paper"
    deps: ["training/paper/model-last"]
    no_skip: true

  - name: fit-ablations
    help: "Train the fast model at a small budget: whole, and with one thing left out"
    script:
      - "python -m spacy train configs/milie.cfg -o training/ablations/whole --training.max_steps ${vars.ablation_steps} --gpu-id ${vars.gpu}"
      - "python -m spacy train configs/milie.cfg -o training/ablations/no-parse --training.max_steps ${vars.ablation_steps} --gpu-id ${vars.gpu} --corpora.train.show_parse false"
      - "python -m spacy train configs/milie.cfg -o training/ablations/no-negatives --training.max_steps ${vars.ablation_steps} --gpu-id ${vars.gpu} --components.milie.model.negatives false"
      - "python -m spacy train configs/milie.cfg -o training/ablations/english-only --training.max_steps ${vars.ablation_steps} --gpu-id ${vars.gpu} --paths.train corpus/main/train/en.spacy"
    deps: ["corpus/main", "configs/milie.cfg"]
    outputs: ["training/ablations"]

  - name: evaluate-ablations
    help: "Score the ablations on dev, with bootstrap intervals"
    script:
      - "python -m spacy_milie compare training/metrics/ablations.md training/ablations/whole training/ablations/no-parse training/ablations/no-negatives training/ablations/english-only"
    deps: ["training/ablations"]
    no_skip: true

  - name: benchmark
    help: "Time the pipe against multilingual BERT, the parser and other extractors, and time the command"
    script:
      - "python benchmarks/speed.py training/metrics/speed.md"
      - "python benchmarks/command.py training/metrics/command.md"
    no_skip: true

  - name: package
    help: "Build an installable pipeline: the parser and the pipe, with no download at run time"
    script:
      - "python -m spacy_milie assemble training/pipeline --lang ${vars.lang} --weights '${vars.weights}'"
      - "python -m spacy package training/pipeline packages --version ${vars.version} --build wheel --force"
    deps: ["${vars.weights}"]
    no_skip: true

  - name: convert-own
    help: "Align and parse your own labels"
    script:
      - "python -m spacy_milie convert '${vars.own_labels}' -o corpus/own --lang ${vars.lang}"
    deps: ["${vars.own_labels}"]
    outputs: ["corpus/own"]

  - name: fit-own
    help: "Fine-tune the shipped weights on your own labels"
    script:
      - "python -m spacy train configs/milie.cfg -o training/own --paths.train corpus/own/train --paths.dev corpus/own/dev --initialize.components.milie.from_scratch false --training.optimizer.learn_rate.initial_rate 0.0003 --training.optimizer.learn_rate.warmup_steps 5 --training.max_steps ${vars.own_steps} --gpu-id ${vars.gpu}"
    deps: ["corpus/own", "configs/milie.cfg"]
    outputs: ["training/own/model-last"]

  - name: export-own
    help: "Write the fine-tuned weights, for the pipe's `weights` setting"
    script:
      - "python -m spacy_milie export training/own/model-last '${vars.own_weights}'"
    deps: ["training/own/model-last"]
    outputs: ["${vars.own_weights}"]

assets:
  - dest: "assets/public/CycleOIE/lsoie-g-1.0.tsv"
    url: "${vars.base}/Jinsns/CycleOIE/7fb0f194ffb2e265c8464f3234a069d392ee5468/data/lsoie/examples/lsoie-g-1.0.tsv"
    checksum: "485cfde7cde092abf421462a0c9edbfb"
  - dest: "assets/public/UD_Arabic-PUD/ar_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Arabic-PUD/be733f45d21f42d506c62930f806ed2182a5ee3d/ar_pud-ud-test.conllu"
    checksum: "8d500e8dce666681a717f862d46158da"
  - dest: "assets/public/UD_Chinese-GSDSimp/zh_gsdsimp-ud-dev.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Chinese-GSDSimp/eb3aed31ebb170897405ee5cd1db83a1a0b11864/zh_gsdsimp-ud-dev.conllu"
    checksum: "07dd45d5dd196417d376fcd43d2757f6"
  - dest: "assets/public/UD_Chinese-GSDSimp/zh_gsdsimp-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Chinese-GSDSimp/eb3aed31ebb170897405ee5cd1db83a1a0b11864/zh_gsdsimp-ud-test.conllu"
    checksum: "3d3cab8f5efb484a906c66b5a9985b0c"
  - dest: "assets/public/UD_Chinese-PUD/zh_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Chinese-PUD/2849afd946a8c01b3e9acdf3e7afa8670cf2777d/zh_pud-ud-test.conllu"
    checksum: "fbd2f6f5fb2c72e73460fbcfb9001c87"
  - dest: "assets/public/UD_English-EWT/en_ewt-ud-dev.conllu"
    url: "${vars.base}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-dev.conllu"
    checksum: "cb1da95ff28a449cb9bc286c922e15e1"
  - dest: "assets/public/UD_English-EWT/en_ewt-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-test.conllu"
    checksum: "01630da0129f8600ef761dbcfd18b9e2"
  - dest: "assets/public/UD_English-PUD/en_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_English-PUD/f16eba4ae7f3d161870ed320676c5088b8fa476c/en_pud-ud-test.conllu"
    checksum: "c445d5bf6fe56e81ab86356283b203e3"
  - dest: "assets/public/UD_German-GSD/de_gsd-ud-dev.conllu"
    url: "${vars.base}/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-dev.conllu"
    checksum: "64f2a898f9a12c95cfbeb84f27d5fea3"
  - dest: "assets/public/UD_German-GSD/de_gsd-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-test.conllu"
    checksum: "4f2eecbf1322df6b19c068b56ebc44e9"
  - dest: "assets/public/UD_German-PUD/de_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_German-PUD/ff80846ae60a0a70fc4d6251ef73e6a483a620ee/de_pud-ud-test.conllu"
    checksum: "dce76577777db58dd25de1727d21aa3b"
  - dest: "assets/public/UD_Portuguese-Bosque/pt_bosque-ud-dev.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Portuguese-Bosque/5de7ac34028ff6d1718031a4b0ae895717ed8dbe/pt_bosque-ud-dev.conllu"
    checksum: "ed8aab1bbea0e613bbb84dec1252e79e"
  - dest: "assets/public/UD_Portuguese-PUD/pt_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Portuguese-PUD/be08a756d76bd79bf5d4a492dfdc28b46b33e76e/pt_pud-ud-test.conllu"
    checksum: "b4e61bf235382a9bc1d0c33406480770"
  - dest: "assets/public/UD_Spanish-GSD/es_gsd-ud-dev.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Spanish-GSD/57c045644664e5c1e169263cc4e3b95e40c078ba/es_gsd-ud-dev.conllu"
    checksum: "1ebaad910aec27306b6a5d124de6bb73"
  - dest: "assets/public/UD_Spanish-PUD/es_pud-ud-test.conllu"
    url: "${vars.base}/UniversalDependencies/UD_Spanish-PUD/818a82b8628c9cbec78750c7e83ccba34b9ce22b/es_pud-ud-test.conllu"
    checksum: "cee14ae3543abddec3a05762604c4be0"
  - dest: "assets/public/CaRB/dev.tsv"
    url: "${vars.base}/dair-iitd/CaRB/024e0e91951eea1e6d7825a13ec303cae909e67b/data/gold/dev.tsv"
    checksum: "b491bbf7a3ed6c69b965284ed6773ded"
  - dest: "assets/public/CaRB/test.tsv"
    url: "${vars.base}/dair-iitd/CaRB/024e0e91951eea1e6d7825a13ec303cae909e67b/data/gold/test.tsv"
    checksum: "aaa4ee0eede730c4fa28bd6f4ed70eca"
  - dest: "assets/public/supervised-oie/wiki1.train.oie.conll"
    url: "${vars.base}/gabrielStanovsky/supervised-oie/0e9beb33c472c3540b42547cc772f000fac3ae91/data/wiki/wiki1.train.oie.conll"
    checksum: "eb62e01774537c2ea4ed3b2f06460bb0"
  - dest: "assets/public/supervised-oie/nyt.oie"
    url: "${vars.base}/gabrielStanovsky/supervised-oie/0e9beb33c472c3540b42547cc772f000fac3ae91/external_datasets/mesquita_2013/processed/nyt.oie"
    checksum: "55b756454931e857cd06291cec49426d"
  - dest: "assets/public/supervised-oie/penn.oie"
    url: "${vars.base}/gabrielStanovsky/supervised-oie/0e9beb33c472c3540b42547cc772f000fac3ae91/external_datasets/mesquita_2013/processed/penn.oie"
    checksum: "98ab6b6dab9f34089e8537489549dbde"
  - dest: "assets/public/supervised-oie/web.oie"
    url: "${vars.base}/gabrielStanovsky/supervised-oie/0e9beb33c472c3540b42547cc772f000fac3ae91/external_datasets/mesquita_2013/processed/web.oie"
    checksum: "4cd0ddaff496cfa119b7005d7c5c9c10"
  - dest: "assets/public/supervised-oie/test.oie.orig"
    url: "${vars.base}/gabrielStanovsky/supervised-oie/0e9beb33c472c3540b42547cc772f000fac3ae91/supervised-oie-benchmark/oie_corpus/test.oie.orig"
    checksum: "495a93d6d22b4176a5b881f5a262d101"
  - dest: "assets/public/benchie/benchie_gold_annotations_en.txt"
    url: "${vars.base}/gkiril/benchie/d9cdb93247a68d9d9c280e926fcc1ad969155257/data/gold/2_annotators/benchie_gold_annotations_en.txt"
    checksum: "5e82e990f622aa4b8518383091430a87"
  - dest: "assets/public/benchie/benchie_gold_annotations_de.txt"
    url: "${vars.base}/gkiril/benchie/d9cdb93247a68d9d9c280e926fcc1ad969155257/data/gold/benchie_gold_annotations_de.txt"
    checksum: "0624721ee1118660c92e7b0dcf18ea82"
  - dest: "assets/public/benchie/benchie_gold_annotations_zh.txt"
    url: "${vars.base}/gkiril/benchie/d9cdb93247a68d9d9c280e926fcc1ad969155257/data/gold/benchie_gold_annotations_zh.txt"
    checksum: "06eeaf8d9f95438e1ca564a1c5a1a79c"
  - dest: "assets/public/xquad/xquad.en.json"
    url: "${vars.base}/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.en.json"
    checksum: "4d2e89c8b72688ab8648d3e581809091"
  - dest: "assets/public/wiki-split/tune.tsv"
    url: "${vars.base}/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde/tune.tsv"
    checksum: "60768f175428ff746ddf474acf82f72c"
  - dest: "assets/public/wiki-split/validation.tsv"
    url: "${vars.base}/google-research-datasets/wiki-split/80f5bddf42d1a68201b7b107ee4b8d86d82e9fde/validation.tsv"
    checksum: "a43d3047bd937aff2b878ebfabeb796e"
  - dest: "assets/public/qasrl-gs/wikinews.dev.full.csv"
    url: "${vars.base}/plroit/qasrl-gs/f7c64ae9b6fe48ff3910c3e59850a12ec278bf83/data/sentences/wikinews.dev.full.csv"
    checksum: "b07818f749c164ea3e86b64b17598b16"
  - dest: "assets/public/qasrl-gs/wikinews.test.full.csv"
    url: "${vars.base}/plroit/qasrl-gs/f7c64ae9b6fe48ff3910c3e59850a12ec278bf83/data/sentences/wikinews.test.full.csv"
    checksum: "819c8cf6a0e2887790618508ad93be3a"
  - dest: "assets/public/qasrl-gs/wikipedia.dev.full.csv"
    url: "${vars.base}/plroit/qasrl-gs/f7c64ae9b6fe48ff3910c3e59850a12ec278bf83/data/sentences/wikipedia.dev.full.csv"
    checksum: "3683003fe795a5dee3a5a693a5e3e683"
  - dest: "assets/public/qasrl-gs/wikipedia.test.full.csv"
    url: "${vars.base}/plroit/qasrl-gs/f7c64ae9b6fe48ff3910c3e59850a12ec278bf83/data/sentences/wikipedia.test.full.csv"
    checksum: "be2407f71bdc56550fc3612aed65793b"
  - dest: "assets/public/Multi2OIE/Re-OIE2016-Binary.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016-Binary.json"
    checksum: "7c96064c28a8d39bc559aa5c7356ca52"
  - dest: "assets/public/Multi2OIE/Re-OIE2016-Portuguese-Binary.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016-Portuguese-Binary.json"
    checksum: "c89a1cda428026624402f9695082330e"
  - dest: "assets/public/Multi2OIE/Re-OIE2016-Portuguese.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016-Portuguese.json"
    checksum: "148aa9d46cf88f44ca06629adc2f9b7b"
  - dest: "assets/public/Multi2OIE/Re-OIE2016-Spanish-Binary.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016-Spanish-Binary.json"
    checksum: "949beff6765024fbcdb004b18552fab3"
  - dest: "assets/public/Multi2OIE/Re-OIE2016-Spanish.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016-Spanish.json"
    checksum: "6529ed7d74d9c2cdc33433abe04a01c5"
  - dest: "assets/public/Multi2OIE/Re-OIE2016.json"
    url: "${vars.base}/youngbin-ro/Multi2OIE/c89cdc3de1e6f8689fc8daf1fd7715992d1366b8/evaluate/Re-OIE2016.json"
    checksum: "34dc9b128b3ea99d7535477aff98a2b9"

"""`python -m whyso.training`: train by the recipe, and export a model folder."""

import argparse
import logging
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m whyso.training", description=__doc__)
parser.add_argument("data", type=Path, help="the data folder")
parser.add_argument("labels", type=Path, help="the project's labels folder")
parser.add_argument("out", type=Path, help="the model folder to write; its name becomes the model's")
parser.add_argument(
    "--checkpoints", type=Path, default=Path("build/checkpoints"), help="a stopped run resumes from here"
)
args = parser.parse_args()

try:
    from whyso.training.calibrate import calibrate
    from whyso.training.export import export
    from whyso.training.fit import RECIPE, Trainer
except ModuleNotFoundError as error:
    parser.exit(2, f'Training needs {error.name}: in a clone of whyso, run pip install ".[train]"\n')

for folder in (args.data / "labelled", args.labels / "mentions"):
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")

logging.basicConfig(format="%(message)s")
logging.getLogger("whyso").setLevel(logging.INFO)
trainer = Trainer(args.data, args.labels, args.checkpoints)
for stage in RECIPE:
    trainer.run(stage)
export(trainer, args.out, args.out.name)
calibrate(args.out, args.data, args.labels)

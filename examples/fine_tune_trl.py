"""SFT or DPO with TRL on a file from `deskbench export`. Needs the `trl` extra.

python examples/fine_tune_trl.py MODEL chats.jsonl --output FOLDER    # --format messages --tools
python examples/fine_tune_trl.py MODEL pairs.jsonl --output FOLDER    # --format preferences --tools
"""

import argparse
import tempfile

import torch
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

from deskbench.adapters.trl import load_export


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="a model's name or folder; its chat template must show tool calls")
    parser.add_argument("export", help="chats are trained on with SFT, and pairs with DPO")
    parser.add_argument("--steps", type=int, default=16)
    parser.add_argument("--batch", type=int, default=8, help="rows in a step")
    parser.add_argument("--output", help="a folder for the trained model")
    options = parser.parse_args()

    rows = load_export(options.export)
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            "output_dir": scratch,
            "max_length": None,  # The default of 1,024 cuts off most episodes, and drops those with a longer prompt.
            "max_steps": options.steps,
            "per_device_train_batch_size": 1,
            "gradient_accumulation_steps": options.batch,
            "bf16": torch.cuda.is_available(),
            "logging_steps": 1,
            "save_strategy": "no",
            "report_to": "none",
        }
        if "chosen" in rows.column_names:
            trainer = DPOTrainer(options.model, args=DPOConfig(**settings), train_dataset=rows)
        else:
            trainer = SFTTrainer(options.model, SFTConfig(**settings, assistant_only_loss=True), train_dataset=rows)
        trainer.train()
    print("Loss by step:", [round(row["loss"], 3) for row in trainer.state.log_history if "loss" in row])
    if options.output:
        trainer.save_model(options.output)


if __name__ == "__main__":
    main()

"""GRPO with TRL on a Deskbench task. Needs the `trl` extra.

    python examples/train_trl.py                                             # a toy model, on the CPU
    python examples/train_trl.py --model NAME --task casework --level 1      # any model that can call tools

The toy is made on the spot, with no download. It first learns the format of a tool call from the `random` baseline's
episodes, so what it knows about deciding comes from GRPO alone.
"""

import argparse
import tempfile
from typing import Any

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM, set_seed
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from deskbench.adapters.trl import completion_length, dataset, environment_factory
from deskbench.adapters.trl_chat import tool_chat, tool_schemas
from deskbench.cases import make_case
from deskbench.registry import find_task
from deskbench.rollout import play

WARM_UP_EPISODES = 400


def random_chat(task_id: str, seed: int, level: int | None) -> str:
    desk, task = find_task(task_id)
    case = make_case(desk, task.id, seed, {} if level is None else {"level": level})
    messages = tool_chat(desk, task.id, play(desk, case, desk.baselines["random"].make(seed)))
    renderer = PreTrainedTokenizerFast(tokenizer_object=ByteLevelBPETokenizer()._tokenizer)
    tools = tool_schemas(desk, task.id)
    return renderer.apply_chat_template(messages, tools, None, qwen2_5_chat_template, tokenize=False)


def toy_model(task_id: str, level: int | None) -> tuple[Any, Any]:
    chats = [random_chat(task_id, seed, level) for seed in range(WARM_UP_EPISODES)]
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(chats, 1000, show_progress=False, special_tokens=["<pad>", "<|im_start|>", "<|im_end|>"])
    pieces.add_tokens(["<tool_call>", "</tool_call>"])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer,
        pad_token="<pad>",
        eos_token="<|im_end|>",
        chat_template=qwen2_5_chat_template,
        padding_side="left",
    )
    sizes = {"hidden_size": 48, "intermediate_size": 96, "head_dim": 24, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.005)
    for chat in chats:
        tokens = torch.tensor([tokenizer.encode(chat)])
        labels = tokens.clone()
        labels[0, : len(tokenizer.encode(chat.partition("<|im_start|>assistant")[0]))] = -100
        model(tokens, labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"The toy has {model.num_parameters():,} parameters.")
    return model, tokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="a model's name or folder; without it, the toy")
    parser.add_argument("--task", default="boundary_fraud")
    parser.add_argument("--level", type=int, help="for a task that has levels")
    parser.add_argument("--base-url", help="play on this server")
    parser.add_argument("--steps", type=int, default=16)
    parser.add_argument("--tokens", type=int, help="the most in a rollout, results included; measured if not given")
    parser.add_argument("--batch", type=int, default=32, help="rollouts in a step, a multiple of 8")
    parser.add_argument("--output", help="a folder for the trained model")
    options = parser.parse_args()

    set_seed(0)
    if options.model:
        model, tokenizer = options.model, AutoTokenizer.from_pretrained(options.model, padding_side="left")
    else:
        model, tokenizer = toy_model(options.task, options.level)
    tokens = options.tokens or completion_length(options.task, tokenizer, level=options.level)
    print(f"A rollout may have {tokens:,} tokens.")
    with tempfile.TemporaryDirectory() as scratch:
        settings = GRPOConfig(
            scratch,
            max_steps=options.steps,
            num_generations=8,
            per_device_train_batch_size=options.batch,
            max_completion_length=tokens,  # The default of 512 cuts off perfect play of most tasks.
            learning_rate=1e-6 if options.model else 6e-4,
            bf16=torch.cuda.is_available(),
            gradient_checkpointing=bool(options.model),
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        )
        trainer = GRPOTrainer(
            model,
            args=settings,
            processing_class=tokenizer,
            train_dataset=dataset("train"),
            environment_factory=environment_factory(options.task, options.base_url, level=options.level),
        )
        trainer.train()
    print("Mean reward by step:", [round(row["reward"], 3) for row in trainer.state.log_history if "reward" in row])
    if options.output:
        trainer.save_model(options.output)


if __name__ == "__main__":
    main()

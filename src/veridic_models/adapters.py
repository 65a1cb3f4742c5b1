"""Which weights are trained, and how they are saved and folded back in."""

from pathlib import Path
from typing import TypeVar

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from veridic_core.errors import InvalidInputError
from veridic_models.encoder import Encoder
from veridic_models.weights import TENSORS

ModelT = TypeVar("ModelT", bound=nn.Module)


def add_adapters(encoder: Encoder, rank: int, frozen_layers: int) -> None:
    """Leaves trainable only the classifier, and LoRA adapters on each product above the frozen layers."""
    encoder.requires_grad_(False)
    adapt_layers(encoder.model.base_model.encoder.layer, rank, frozen_layers)
    if hasattr(encoder.model, "classifier"):
        encoder.model.classifier.requires_grad_(True)


def adapt_layers(layers: nn.ModuleList, rank: int, frozen_layers: int) -> None:
    layers.requires_grad_(False)
    products = [name for name, module in layers.named_modules() if isinstance(module, nn.Linear)]
    if targets := [name for name in products if int(name.partition(".")[0]) >= frozen_layers]:
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), layers)


def trainable(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def save_trained(model: nn.Module, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {name: weight.detach().half().cpu().contiguous() for name, weight in trainable(model).items()}
    (folder / TENSORS).write_bytes(save(tensors))


def restore_trained(model: nn.Module, folder: Path, *, partly: bool = False) -> None:
    """With `partly`, the folder may be that of a model with fewer parts."""
    try:
        tensors = load_file(folder / TENSORS)
    except SafetensorError as error:
        raise InvalidInputError(f"{folder / TENSORS} is damaged: {error}") from error
    found = {(name, tensor.shape) for name, tensor in tensors.items()}
    wanted = {(name, weight.shape) for name, weight in trainable(model).items()}
    if not (found <= wanted if partly else found == wanted):
        raise InvalidInputError(f"{folder / TENSORS} does not fit this model.")
    model.load_state_dict(tensors, strict=False)


@torch.no_grad()
def load_trained(model: ModelT, folder: Path) -> ModelT:
    """The model with a folder's weights, ready for inference and no longer for training."""
    restore_trained(model, folder)
    for name, module in list(model.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            model.set_submodule(name, module.get_base_layer())
    for module in list(model.modules()):
        if isinstance(module, Encoder):
            module.freeze()
    return model.eval().requires_grad_(False)

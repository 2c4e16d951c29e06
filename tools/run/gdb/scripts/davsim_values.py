"""Reads where a kernel's tensors, tiles, pointers and registers lead, under the bundled names and the vendor's."""

from __future__ import annotations

import re
from dataclasses import dataclass

import gdb  # type: ignore[import-untyped]

# In the order of isa::Type, from 1, each with its C++ names.
TYPES = {
    "uint8": ["unsigned char", "bool"], "int8": ["signed char", "char"], "uint16": ["unsigned short"],
    "int16": ["short"], "uint32": ["unsigned int"], "int32": ["int"],
    "uint64": ["unsigned long", "unsigned long long"], "int64": ["long", "long long"], "float16": ["_Float16"],
    "bfloat16": ["__bf16"], "float32": ["float"], "float8_e4m3fn": ["float8_e4m3_t"], "float8_e5m2": ["float8_e5m2_t"],
    "float8_e8m0fnu": ["float8_e8m0_t"], "hifloat8": ["hifloat8_t"], "float4_e2m1fn": ["float4_e2m1x2_t"],
    "float4_e1m2": ["float4_e1m2x2_t"], "int4": ["int4x2_t"],
}
# As isa::Space numbers them. The runtime tells UB from GM by the address.
MEMORIES = {"": 0, "GM": 4, "UB": 6, "L1": 7, "L0A": 8, "L0B": 9, "L0C": 10, "FB": 11, "BT": 12}
# By Ascend C's TPosition, and by PTO's TileType.
POSITIONS = ["GM", "L1", "L0A", "L1", "L0B", "L1", "BT", "L0C", "GM", "UB", "UB", "UB", "L1", "L1", "FB"]
TILE_TYPES = ["UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"]


@dataclass
class Array:
    kind: str
    memory: str
    address: int
    type: str
    columns: int | None = None  # if its length is known
    rows: int = 1
    pitch: int = 0  # from row to row, in elements

    def retype(self, element: str) -> None:
        """The same bytes, as other elements."""
        old, new = bits_of(self.type), bits_of(element)
        self.columns = self.columns and self.columns * old // new
        self.pitch = self.pitch * old // new
        self.type = element


@dataclass
class Register:
    handle: int
    type: str
    is_predicate: bool


def bits_of(element: str) -> int:
    return int(re.findall(r"\d+", element)[0])


def plain(kind: gdb.Type) -> gdb.Type:
    kind = kind.strip_typedefs()
    return plain(kind.target()) if kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF) else kind.unqualified()


def template_name(kind: gdb.Type) -> str:
    return (plain(kind).name or "").split("<")[0]


def element_type(kind: gdb.Type) -> str:
    """Bytes, for a type that the chip lacks."""
    if template_name(kind).endswith("TensorTrait"):
        return element_type(plain(kind).template_argument(0))
    return next((ours for ours, theirs in TYPES.items() if plain(kind).name in theirs), "uint8")


def member(value: gdb.Value, *names: str) -> gdb.Value:
    for name in names:
        try:
            return value[name]
        except gdb.error:
            continue
    raise gdb.GdbError(f"davsim does not know the layout of this {template_name(value.type)}")


def number(value: gdb.Value) -> int:
    if value.is_optimized_out:
        raise gdb.GdbError("the kernel does not hold that value here")
    return int(value)


def length(value: gdb.Value) -> int | None:
    """The optimiser drops one that nothing uses."""
    return None if value.is_optimized_out or not 0 < int(value) < 1 << 31 else int(value)


def choose(memories: list[str], index: int) -> str:
    if not 0 <= index < len(memories):
        raise gdb.GdbError("it has no memory yet, or one that cannot be shown")
    return memories[index]


def read_local_tensor(tensor: gdb.Value) -> Array:
    element = element_type(plain(tensor.type).template_argument(0))
    fields = tensor["address_"] if plain(tensor["address_"].type).code == gdb.TYPE_CODE_STRUCT else tensor
    size = length(member(fields, "bytes_", "dataLen"))
    return Array("LocalTensor", choose(POSITIONS, number(member(fields, "position_", "logicPos"))),
                 number(member(fields, "address_", "bufferAddr")), element, size and size * 8 // bits_of(element))


def read_global_tensor(tensor: gdb.Value) -> Array:
    """PTO's has a shape in place of a length."""
    is_pto = template_name(tensor.type).startswith("pto")
    return Array("GlobalTensor", "GM", number(member(tensor, "data_", "address_")),
                 element_type(plain(tensor.type).template_argument(0)),
                 None if is_pto else length(member(tensor, "count_", "bufferSize_")))


def read_tile(tile: gdb.Value) -> Array:
    """The valid part of one that lies row by row, and all of any other in the order of memory."""
    kind = plain(tile.type)
    location, rows, columns, outer, valid_rows, valid_columns, inner = (
        int(kind.template_argument(index)) for index in (0, 2, 3, 4, 5, 6, 7))
    array = Array("Tile", choose(TILE_TYPES, location), number(tile["data_"]), element_type(kind.template_argument(1)),
                  rows * columns)
    if outer == 0 and inner == 0:
        array.rows = valid_rows if valid_rows > 0 else length(member(tile, "rows_", "RowMaskInternal")) or rows
        array.columns = (valid_columns if valid_columns > 0 else
                         length(member(tile, "cols_", "ColMaskInternal")) or columns)
        array.pitch = columns
    return array


def read_register(register: gdb.Value) -> Register | None:
    """A RegTensor derives from davsim's register, or holds an array of them. Those of a pair are printed one by one."""
    kind = plain(register.type)
    if template_name(kind).endswith("::RegTensor"):
        return read_register(register[next(field for field in kind.fields() if hasattr(field, "bitpos"))])
    if kind.code == gdb.TYPE_CODE_ARRAY and kind.range() == (0, 0):
        return read_register(register[0])
    if template_name(kind) != "davsim::Register" or "AlignTag" in str(kind):
        return None
    is_predicate = "PredicateTag" in str(kind)
    return Register(number(register["value"]), "uint8" if is_predicate else element_type(kind.template_argument(0)),
                    is_predicate)


READERS = {"AscendC::LocalTensor": read_local_tensor, "AscendC::GlobalTensor": read_global_tensor,
           "pto::GlobalTensor": read_global_tensor, "pto::Tile": read_tile}


def read_object(value: gdb.Value) -> Array | Register | None:
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    reader = READERS.get(template_name(value.type))
    return reader(value) if reader else read_register(value)


def read_value(value: gdb.Value) -> Array | Register:
    kind = plain(value.type)
    if kind.code == gdb.TYPE_CODE_PTR:
        return Array("pointer", "", number(value.cast(kind)), element_type(kind.target()))
    if kind.code == gdb.TYPE_CODE_INT:
        return Array("address", "", number(value.cast(kind)), "uint8")
    found = read_object(value)
    if found is None:
        raise gdb.GdbError(f"{value.type} is no tensor, tile, register, pointer or address")
    return found

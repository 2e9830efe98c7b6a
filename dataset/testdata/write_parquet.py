"""Writes the Parquet fixtures with pyarrow, as Hugging Face and pandas do. The rows are invented."""
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

here = Path(__file__).parent


def dialogue(roles, targets, title, descriptions, image):
    return {
        "agent_info": {"Bottomline": ["None", "None"], "Role": roles, "Target": targets},
        "agent_turn": [0, 1],
        "utterance": ["hi", "hello"],
        "items": {"Category": ["x", "x"], "Images": [image, image], "Title": [title, title], "Description": descriptions},
    }


strings = pa.list_(pa.string())
schema = pa.schema({
    "agent_info": pa.struct({"Bottomline": strings, "Role": strings, "Target": pa.list_(pa.float32())}),
    "agent_turn": pa.list_(pa.int32()),
    "utterance": strings,
    "items": pa.struct({"Category": strings, "Images": strings, "Title": strings, "Description": strings}),
})
pq.write_table(pa.Table.from_pylist([
    dialogue(["buyer", "seller"], [900.1, 1250.5], "Café table", ["Oak,", "Oak, round"], "furniture/a_0.jpg"),
    dialogue(["seller", "buyer"], [80, 60], "Lamp", ["Brass", ""], "furniture/b_0.jpg"),
    dialogue(["buyer", "seller"], [-1, 50], "Stool", ["", ""], ""),
], schema), here / "huggingface.parquet")

pq.write_table(pa.table({
    "ID": ["a", "b", "c"],
    "Title": ["Café table", "Lamp", "Stool"],
    "Description": ["Oak, round", "Brass", None],
    "Seller Price": pa.array([Decimal("1250.50"), Decimal("80.00"), Decimal("50.00")], pa.decimal128(10, 2)),
    "Buyer Price": [900.1, 60.0, float("nan")],
}), here / "flat.parquet", compression="zstd")

"""The messages of schemas/trc.proto, compiled by protoc when first imported."""
import pathlib
import runpy
import subprocess
import tempfile
import types

ROOT = pathlib.Path(__file__).resolve().parents[2]


def compile_schema(name="trc"):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["protoc", f"--proto_path={ROOT / 'schemas'}", f"--python_out={folder}",
                        f"{name}.proto"], check=True)
        return types.SimpleNamespace(**runpy.run_path(f"{folder}/{name}_pb2.py"))


proto = compile_schema()

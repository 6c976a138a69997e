"""The generator that edhs.core names. FuseSoC runs it in an empty folder, and takes the core from there."""

import json
import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
    subprocess.run([sys.executable, "-B", "-m", "gen", "."], env=environment, check=True)

    # The images go where core/edhs_rom.sv looks for them, seen from the folder in which the tool runs.
    files = [{"edhs_program_pkg.sv": {"file_type": "systemVerilogSource"}}]
    for image in sorted(Path().glob("*.hex")):
        files.append({image.name: {"file_type": "user", "copyto": f"build/generated/{image.name}"}})
    core = {
        "name": "::edhs-roms:0",
        "filesets": {"roms": {"files": files}},
        "targets": {"default": {"filesets": ["roms"]}},
    }
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in core.items()]  # JSON is YAML too.
    Path("roms.core").write_text("CAPI=2:\n" + "".join(lines))


if __name__ == "__main__":
    main()

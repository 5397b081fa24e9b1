# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The runner for NIST's files, on files of the same form that the model writes."""

import hashlib
import subprocess
import sys

import pytest

import p256
from tools.cross import ROOT, Fault
from tools.nist import cases

D, K, MESSAGE = 0xD0D0 << 200, 0xCAFE << 100, b"a message"
Q, PEER = p256.public_key(D), p256.public_key(K)
R, S = p256.sign(D, hashlib.sha384(MESSAGE).digest(), K)


def case(**numbers):
    return "".join(f"{name} = {number:064x}\n" for name, number in numbers.items())


def signed(**numbers):
    return f"Msg = {MESSAGE.hex()}\n" + case(Qx=Q[0], Qy=Q[1], R=R, **numbers)


OTHER_CURVE = "# CAVS\n[P-224,SHA-224]\n\nMsg = 00\nd = 01\n\n"
FILES = {
    "SigGen.txt": f"{OTHER_CURVE}[P-256,SHA-384]\n\n{signed(d=D, k=K, S=S)}\n{OTHER_CURVE}",
    "SigVer.rsp": f"[P-256,SHA-384]\n\n{signed(S=S)}Result = P (0 )\n\n"
    f"{signed(S=S + 1)}Result = F (3 - S changed)\n",
    "KAS_ECC_CDH_PrimitiveTest.txt": "[P-256]\n\nCOUNT = 0\n"
    + case(QCAVSx=PEER[0], QCAVSy=PEER[1], dIUT=D, QIUTx=Q[0], QIUTy=Q[1], ZIUT=p256.ecdh(D, PEER)),
}


def write(folder, change=lambda text: text):
    for name, text in FILES.items():
        (folder / name).write_bytes(change(text).encode())
    return folder


def runner(folder):
    command = [sys.executable, "-m", "tools.nist", folder, "--on", "c64"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda text: text, id="plain"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: "\ufeff" + text, id="byte order mark"),
        pytest.param(lambda text: text.strip(), id="no last newline"),
        pytest.param(lambda text: text.replace("\n\n", "\n"), id="no blank lines"),
    ],
)
def test_only_p256_is_read(tmp_path, change):
    assert [len(rows) for rows in cases.read(write(tmp_path, change)).values()] == [1, 2, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("P-256", "P-384", "SigGen.txt has no P-256 case"),
        ("SHA-384", "MD5", "SigGen.txt:9: unknown hash 'MD5'"),
        ("ZIUT", "Z", "Test.txt:3: the case has no ZIUT"),
        ("k = 0", "k = ", "k does not have 64"),
        ("k = ", "k ", "expected 'name = value'"),
        ("= P", "= ?", "neither P nor F"),
    ],
)
def test_malformed_file_is_named(tmp_path, old, new, message):
    with pytest.raises(Fault, match=message):
        cases.read(write(tmp_path, lambda text: text.replace(old, new)))


def test_missing_folder_fails(tmp_path):
    done = runner(tmp_path / "absent")
    assert done.returncode == 1
    assert done.stderr.startswith("cannot read")


def test_right_answers_pass(tmp_path):
    done = runner(write(tmp_path))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "2 passed, 0 failed")


def test_a_wrong_answer_in_each_file_fails(tmp_path):
    def spoil(text):
        for right in (S, p256.ecdh(D, PEER)):
            text = text.replace(f"{right:064x}", f"{right ^ 4:064x}")
        return text

    done = runner(write(tmp_path, spoil))
    assert done.returncode == 1
    for test in ("siggen", "sigver", "ecdh"):
        assert f"FAIL test_{test}, case 0" in done.stdout

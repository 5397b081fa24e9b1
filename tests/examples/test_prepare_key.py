# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The secure boot example's host step, on key files as OpenSSL and people make them."""

import re
import runpy
import subprocess
import sys

import pytest

from tools.cross import ROOT, require

SCRIPT = ROOT / "examples/secure-boot/prepare-key.py"
TOOL = runpy.run_path(str(SCRIPT))


def openssl(arguments, data=b""):
    command = [require("openssl"), *arguments.split()]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def public(algorithm, form="PEM"):
    return openssl(f"pkey -pubout -outform {form}", openssl(f"genpkey -algorithm {algorithm}"))


PRIVATE = openssl("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256")
PEM, DER = (openssl(f"pkey -pubout -outform {form}", PRIVATE) for form in ("PEM", "DER"))
PARAMETERS = openssl("ecparam -name prime256v1")
CERTIFICATE = openssl("req -x509 -key /dev/stdin -subj /CN=x", PRIVATE)

ACCEPTED = {
    "PEM": PEM,
    "DER": DER,
    "CRLF": PEM.replace(b"\n", b"\r\n"),
    "no final newline": PEM.rstrip(),
    "byte order mark": b"\xef\xbb\xbf" + PEM,
    "UTF-16": ("\ufeff" + PEM.decode()).encode("utf-16-le"),
    "indented": b"  " + PEM.replace(b"\n", b"\n  "),
    "on one line": PEM.replace(b"\n", b" "),
    "text above": "0: release key, clé de test\n\n".encode() + PEM,
    "Latin-1 text above": b"cl\xe9\n" + PEM,
    "text below": openssl("pkey -pubin -text", PEM),
    "parameters above": PARAMETERS + PEM,
    "compressed PEM": openssl("ec -pubin -conv_form compressed", PEM),
    "compressed DER": openssl("ec -pubin -conv_form compressed -outform DER", PEM),
}

REFUSED = {
    "P-384": (public("EC -pkeyopt ec_paramgen_curve:P-384"), "curve secp384r1"),
    "secp256k1": (public("EC -pkeyopt ec_paramgen_curve:secp256k1", "DER"), "curve secp256k1"),
    "rare curve": (public("EC -pkeyopt ec_paramgen_curve:prime239v1"), "curve P-256"),
    "Ed25519": (public("ED25519"), "Ed25519"),
    "private PEM": (PRIVATE, "private key"),
    "private DER": (openssl("pkey -outform DER", PRIVATE), "private key"),
    "PKCS 8 DER": (openssl("pkcs8 -topk8 -nocrypt -outform DER", PRIVATE), "private key"),
    "ecparam -genkey": (openssl("ecparam -name prime256v1 -genkey"), "private key"),
    "encrypted PEM": (openssl("pkcs8 -topk8 -passout pass:x", PRIVATE), "private key"),
    "encrypted DER": (openssl("pkcs8 -topk8 -passout pass:x -outform DER", PRIVATE), "private key"),
    "certificate": (CERTIFICATE, "certificate"),
    "certificate in DER": (openssl("x509 -outform DER", CERTIFICATE), "certificate"),
    "parameters alone": (PARAMETERS, "found EC PARAMETERS"),
    "two keys": (PEM + public("EC -pkeyopt ec_paramgen_curve:P-256"), "2 public keys"),
    "off the curve": (DER[:-1] + bytes([DER[-1] ^ 1]), "not on the curve"),
    "a line lost": (re.sub(rb"\n.{64}\n", b"\n", PEM), "truncated"),
    "no BEGIN line": (PEM.partition(b"\n")[2], "no PEM BEGIN line"),
    "empty": (b"", "empty"),
}


@pytest.mark.parametrize("form", ACCEPTED)
def test_gives_the_key(form):
    assert TOOL["load"](ACCEPTED[form]) == DER[-64:]


@pytest.mark.parametrize("form", REFUSED)
def test_names_the_cause(form):
    data, cause = REFUSED[form]
    with pytest.raises(TOOL["KeyFileError"], match=cause):
        TOOL["load"](data)


@pytest.mark.parametrize(("whole", "least"), [(PEM.rstrip(), 10), (DER, 1)], ids=["PEM", "DER"])
def test_truncation_is_named_once_the_format_shows(whole, least):
    for size in range(least, len(whole)):
        with pytest.raises(TOOL["KeyFileError"], match="truncated"):
            TOOL["load"](whole[:size])


def prepare(path):
    return subprocess.run([sys.executable, SCRIPT, path], capture_output=True, text=True)


def test_command_prints_a_header(tmp_path):
    (tmp_path / "key").write_bytes(PEM)
    done = prepare(tmp_path / "key")
    assert done.returncode == 0
    assert "".join(re.findall(r"0x(..),", done.stdout)) == DER[-64:].hex()


@pytest.mark.parametrize(("name", "cause"), [("key", "private key"), ("absent", "No such file")])
def test_command_fails_with_one_line(name, cause, tmp_path):
    (tmp_path / "key").write_bytes(PRIVATE)
    done = prepare(tmp_path / name)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f".*{name}: .*{cause}.*\n", done.stderr)

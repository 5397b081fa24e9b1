# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The port of micro-ecc's interface: against OpenSSL and the model, and how it builds."""

import ctypes
import random
import shutil

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

import p256
from p256 import N, pack
from tests.extras import cases
from tests.host.test_openssl import their_import, their_key
from tests.targets.toolchains.test_freestanding import warnings
from tools import cross, host, sources
from tools.builds import Build
from tools.consttime import target
from tools.consttime.matrix import NOT_GNU
from tools.consttime.scenario import BAD_KEY, DIGEST, KEY, Call, D, K, Scenario, out, zeros
from tools.cross import COMPILERS, LIBRARY, PROFILES, ROOT, Fault, shell

PORT = ROOT / "ports/micro-ecc"
SOURCES = (PORT / "uECC.c", LIBRARY, ROOT / "extras/p256-pubkey.c")
INCLUDES = (f"-I{PORT}", f"-I{ROOT}/extras")
RNG = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint)
PRIV, PUB = pack(D), pack(*p256.public_key(D))


class Port:
    def __init__(self, flags):
        path = host.build(SOURCES, ("-O2", "-shared", "-fPIC", *INCLUDES, *flags))
        self.library = ctypes.CDLL(str(path))
        self.library.uECC_secp256r1.restype = self.library.uECC_get_rng.restype = ctypes.c_void_p
        self.curve = ctypes.c_void_p(self.library.uECC_secp256r1())
        self.first_rng = self.library.uECC_get_rng()

    def script(self, *draws, result=1):
        """Set an RNG that gives these numbers, or for None writes nothing, and then fails."""
        self.draws = list(draws)

        def rng(dest, size):
            if not self.draws:
                return 0
            if (draw := self.draws.pop(0)) is not None:
                ctypes.memmove(dest, draw.to_bytes(size, "big"), size)
            return result

        self.rng = RNG(rng)
        self.library.uECC_set_rng(self.rng)

    def __call__(self, name, *arguments):
        """The result, then each output. An output is given as [size]."""
        passed = [
            ctypes.create_string_buffer(b"\xa5" * a[0], a[0]) if isinstance(a, list) else a
            for a in arguments
        ]
        result = self.library[f"uECC_{name}"](*passed, self.curve)
        return result, *(each.raw for each in passed if isinstance(each, ctypes.Array))


@pytest.fixture(scope="module", params=PROFILES)
def loaded(request):
    return Port(PROFILES[request.param])


@pytest.fixture
def port(loaded):
    loaded.library.uECC_set_rng(None)
    return loaded


def test_sizes_and_the_rng_that_is_set(port):
    assert (port("curve_private_key_size"), port("curve_public_key_size")) == ((32,), (64,))
    assert port.curve.value and port.first_rng is None
    port.script()
    assert port.library.uECC_get_rng() == ctypes.cast(port.rng, ctypes.c_void_p).value


def test_keys_agree_with_openssl(port):
    rng = random.Random(1)
    for d in (1, N - 1, *(rng.randrange(1, N) for _ in range(10))):
        pub, (peer, peer_pub) = their_key(d)[1], their_key(rng.randrange(1, N))
        assert port("compute_public_key", pack(d), [64]) == (1, pub)
        assert port("valid_public_key", pub) == (1,)
        secret = peer.exchange(ec.ECDH(), their_import(pub))
        assert port("shared_secret", peer_pub, pack(d), [32]) == (1, secret)
        compressed = their_import(pub).public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.CompressedPoint
        )
        assert port("compress", pub, [33])[1] == compressed
        assert port("decompress", compressed, [64])[1] == pub
        port.script(d)
        assert port("make_key", [64], [32]) == (1, pub, pack(d))
        port.library.uECC_set_rng(None)


@pytest.mark.parametrize("size", [0, 1, 20, 31, 32, 33, 48, 64, 256 + 5, 65536 + 5])
def test_signatures_agree_with_the_model(port, size):
    digest = random.Random(size).randbytes(size)
    sig = pack(*p256.sign(D, digest, K))
    assert port("verify", PUB, digest, size, sig) == (1,)
    assert port("verify", PUB, digest, size, sig[:-1] + bytes([sig[-1] ^ 1])) == (0,)
    port.script(K)
    assert port("sign", PRIV, digest, size, [64]) == (1, sig)


def check_that_drawing_fails(port, prepare):
    prepare()
    assert port("make_key", [64], [32]) == (0, bytes(64), bytes(32))
    prepare()
    assert port("sign", PRIV, bytes(32), 32, [64]) == (0, bytes(64))
    prepare()
    priv, pub = ctypes.create_string_buffer(b"\xa5" * 32), ctypes.create_string_buffer(64)
    assert port.library.p256_gen_keypair(priv, pub) == -1


def test_with_no_rng_drawing_fails(port):
    check_that_drawing_fails(port, lambda: None)


@pytest.mark.parametrize(
    ("draws", "result"),
    [([K], 0), ([K], -1), ([None] * 4, 1), ([0, N, N + 1, 2**256 - 1, K], 1)],
    ids=["returns 0", "returns -1", "writes nothing", "four bad draws"],
)
def test_with_a_broken_rng_drawing_fails(port, draws, result):
    check_that_drawing_fails(port, lambda: port.script(*draws, result=result))


@pytest.mark.parametrize("result", [1, 32])
def test_a_draw_out_of_range_is_repeated(port, result):
    port.script(0, N, 2**256 - 1, D, N, K, D, result=result)
    assert port("make_key", [64], [32]) == (1, PUB, PRIV)
    assert port("sign", PRIV, b"1", 1, [64]) == (1, pack(*p256.sign(D, b"1", K)))
    priv, pub = ctypes.create_string_buffer(32), ctypes.create_string_buffer(64)
    assert (port.library.p256_gen_keypair(priv, pub), pub.raw) == (0, PUB)


def test_a_signature_with_s_of_0_is_not_given(port):
    port.script(K)
    digest = pack(-p256.public_key(K)[0] * D % N)
    assert port("sign", PRIV, digest, 32, [64]) == (0, bytes(64))


def test_invalid_keys_are_refused(port):
    port.script(K)
    for bad in map(pack, (0, N, 2**256 - 1)):
        assert port("compute_public_key", bad, [64]) == (0, bytes(64))
        assert port("shared_secret", PUB, bad, [32]) == (0, bytes(32))
        assert port("sign", bad, b"1", 1, [64]) == (0, bytes(64))
    for bad in (pack(*point) for point in cases.invalid_points()):
        assert port("valid_public_key", bad) == (0,)
        assert port("shared_secret", bad, PRIV, [32]) == (0, bytes(32))
        assert port("verify", bad, b"1", 1, pack(*p256.sign(D, b"1", K))) == (0,)
        assert port("compress", bad, [33])[1] == bytes(33)
    for bad in (bytes(33), *(each for each in cases.bad_sec1() if len(each) == 33)):
        assert port("decompress", bad, [64])[1] == bytes(64)


def program(text, *flags, cc="gcc", files=SOURCES):
    main = cross.written("main.c", f'#include "uECC.h"\n{text}')
    return host.build([main, *files], (*INCLUDES, *flags), cc)


TWO_RNGS = """#include <string.h>
#include "p256-m.h"
int p256_generate_random(uint8_t *out, unsigned size) { memset(out, 1, size); return 0; }
static int rng(uint8_t *out, unsigned size) { memset(out, 2, size); return 1; }
int main(void)
{
    uint8_t a[32], b[32], pub[64];
    int unset = uECC_make_key(pub, b, uECC_secp256r1());
    uECC_set_rng(rng);
    return unset || p256_gen_keypair(a, pub) || !uECC_make_key(pub, b, uECC_secp256r1()) ||
           a[0] != 1 || b[0] != 2;
}
"""


@pytest.mark.parametrize(
    ("cc", "flag"),
    [("gcc", "-flto"), ("clang-19", "-O0"), ("gcc", "-DP256_UECC_NO_GENERATE_RANDOM")],
)
def test_a_program_may_have_its_own_p256_generate_random(cc, flag):
    assert shell(program(TWO_RNGS, flag, cc=cc)) == ""


@pytest.mark.parametrize(
    "name", ["uECC_secp256k1", "uECC_secp160r1", "uECC_sign_deterministic", "uECC_vli_add"]
)
def test_a_function_that_we_lack_does_not_build(name):
    with pytest.raises(Fault, match=f"undefined reference to .{name}"):
        program(f"int {name}(void);\nint main(void) {{ return {name}(); }}", "-w")


@pytest.mark.parametrize(
    "macro",
    [
        *(f"uECC_SUPPORTS_secp{name}=1" for name in ("160r1", "192r1", "224r1", "256k1")),
        "uECC_SUPPORTS_secp256r1=0",
        "uECC_VLI_NATIVE_LITTLE_ENDIAN=1",
    ],
)
def test_an_option_that_we_lack_does_not_build(macro):
    with pytest.raises(Fault, match="this port of micro-ecc"):
        program("", "-c", f"-D{macro}", files=())


def test_without_compression_the_core_is_enough_and_cpp_may_call(tmp_path):
    flags = ("-DuECC_SUPPORT_COMPRESSED_POINT=0", *INCLUDES)
    (main := tmp_path / "main.cpp").write_text(
        '#include "uECC.h"\n'
        "static_assert(uECC_SUPPORTS_secp256r1 && !uECC_SUPPORTS_secp256k1);\n"
        "int main() { return uECC_curve_public_key_size(uECC_secp256r1()) != 64; }\n"
    )
    assert shell(host.build([main, *SOURCES[:2]], flags)) == ""


@pytest.mark.parametrize("cc", [*COMPILERS, "avr-gcc -mmcu=atmega1284p"])
def test_no_warning(cc):
    flags = ("-std=c99", "-O2", "-ffreestanding", f"-I{ROOT}", *INCLUDES, *warnings(cc))
    assert shell(*cc.split(), *flags, "-S", "-o", "-", SOURCES[0])


ADAPTER = """#include "p256-m.h"
#include "uECC.h"
static int rng(uint8_t *dest, unsigned size) { return p256_generate_random(dest, size) == 0; }
void set_rng(void) { uECC_set_rng(rng); }
"""


@pytest.mark.parametrize(
    ("core", "cc", "level"),
    [("m4", "gcc", "-Os"), ("m0", "clang-19", "-O2"), ("m4", "clang-19", f"-O2 {NOT_GNU}")],
)
def test_what_draws_takes_constant_time_and_leaves_no_secret(core, cc, level):
    tree = sources.copy()
    for path in PORT.glob("uECC.[ch]"):
        shutil.copy(path, tree / "extras")
    (tree / "extras/adapter.c").write_text(ADAPTER)
    sig = out(pack(*p256.sign(D, DIGEST.data, K)))
    calls = (
        Call("set_rng", (), None),
        Call("uECC_make_key", (out(PUB), out(PRIV), 0), 1, verdicts=3),
        Call("uECC_sign", (KEY, DIGEST, 32, sig, 0), 1, verdicts=3),
        Call("uECC_sign", (BAD_KEY, DIGEST, 32, zeros(64), 0), 0, verdicts=1),
        Call("uECC_sign", (KEY, DIGEST, 32, zeros(64), 0), 0, verdicts=2),
    )
    scenario = Scenario("micro-ecc", calls, draws=tuple(map(pack, (N, D, K, N))))
    assert not target.audit(Build(core, "default", cc, level, tree), [scenario]).findings

/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* Part of suite.c: SHA-256. */

static void sha256_of_abc_is_the_standard_example(void)
{
    p256_sha256(fresh_output(), (const uint8_t *)"abc", 3);
    CHECK(equals_hex(OUT, 32, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
}

static void sha256_in_one_call(void)
{
    FOR_EACH_CASE (i, hashes) {
        const struct blob *message = &hashes[i].message;

        p256_sha256(fresh_output(), at_edge(message->bytes, message->size), message->size);
        CHECK(output_is(&hashes[i].digest, 32));
        p256_sha256(OUT, in_place(message), message->size);
        CHECK(bytes_equal(OUT, hashes[i].digest.bytes, 32));
    }
}

static void sha256_split_anywhere(void)
{
    FOR_EACH_CASE (i, hashes) {
        const struct blob *message = &hashes[i].message;

        for (size_t split = 0; split <= message->size; split++) {
            p256_sha256_context ctx;

            bytes_fill(&ctx, PAINT, sizeof ctx);
            p256_sha256_init(&ctx);
            p256_sha256_update(&ctx, message->bytes, split);
            p256_sha256_update(&ctx, NULL, 0);
            p256_sha256_update(&ctx, message->bytes + split, message->size - split);
            p256_sha256_final(&ctx, fresh_output());
            CHECK(output_is(&hashes[i].digest, 32));
            CHECK(bytes_are(&ctx, 0, sizeof ctx));
        }
    }
}

static void run_sha256_tests(void)
{
    RUN(sha256_of_abc_is_the_standard_example);
    RUN(sha256_in_one_call);
    RUN_IF_QUICK(sha256_split_anywhere);
}

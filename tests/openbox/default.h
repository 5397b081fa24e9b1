/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The part of test-openbox.c for layers 3 to 5 of the default profile. */

struct divsteps_case {
    uint32_t zeta, f, g, new_zeta, matrix[4];
};

#include "default-data.h"

/*
 * 3. Division
 */

/* The longest runs are too rare to find by search, so the count is held to the proved bound. */
static void test_step_count(void)
{
    CHECK(BATCHES * BATCH_STEPS >= 590);
}

static void test_divsteps(void)
{
    FOR_EACH_CASE (i, divsteps_cases) {
        const struct divsteps_case *c = &divsteps_cases[i];
        uint32_t matrix[4];

        CHECK(divsteps(matrix, c->zeta, c->f, c->g) == c->new_zeta);
        CHECK(bytes_equal(matrix, c->matrix, sizeof matrix));
    }
}

static void check_divide(const struct division_case *c, const struct modulus *m,
                         const uint32_t *quotient)
{
    workspace_reset();
    put(Z1, c->z);
    put(X2, c->y);
    w[Z1 + TOP] = w[X2 + TOP] = JUNK;
    divide(w + Z1, m);
    CHECK(holds(Z1, quotient) && w[Z1 + TOP] == 0);
    CHECK(bytes_are(w, (uint8_t)JUNK, Z1 * sizeof *w));
    CHECK(bytes_are(w + P1X, (uint8_t)JUNK, (WORKSPACE_LIMBS - P1X) * sizeof *w));
}

static void test_divide(void)
{
    FOR_EACH_CASE (i, divisions) {
        check_divide(&divisions[i], &modulus_p, divisions[i].mod_p);
        check_divide(&divisions[i], &modulus_n, divisions[i].mod_n);
    }
}

/*
 * 4. Jacobian points
 */

static void put_q_and_t(const struct formula_case *c)
{
    workspace_reset();
    put(X1, c->x1);
    put(Y1, c->y1);
    put(Z1, c->z1);
    put(X2, c->t.x);
    put(Y2, c->t.y);
}

static int keeps_t(const struct formula_case *c)
{
    return holds(X2, c->t.x) && holds(Y2, c->t.y);
}

/* Whether Q is this plain point. Destroys Q. */
static int q_is(const struct affine *point)
{
    point_to_affine(w);
    return result_is(point);
}

static void test_formulas(void)
{
    FOR_EACH_CASE (i, formula_cases) {
        const struct formula_case *c = &formula_cases[i];

        put_q_and_t(c);
        CHECK(q_is(&c->plain_q));

        put_q_and_t(c);
        p256_internal_run(w, formulas.start);
        CHECK(keeps_t(c) && q_is(&c->plain_t));

        put_q_and_t(c);
        p256_internal_run(w, formulas.twice);
        CHECK(keeps_t(c) && q_is(&c->twice_q));

        put_q_and_t(c);
        p256_internal_run(w, formulas.add);
        CHECK(q_is(&c->q_plus_t));

        put_q_and_t(c);
        p256_internal_run(w, formulas.add);
        p256_internal_run(w, formulas.add + CO_Z);
        CHECK(q_is(&c->twice_q_plus_t));
    }
}

/* Verification tells the cases apart by exactly these results. */
static void test_formula_exceptions(void)
{
    static const struct affine infinity = {{0}, {0}};

    FOR_EACH_CASE (i, formula_cases) {
        const struct formula_case *c = &formula_cases[i];

        put_q_and_t(c); /* Q = T */
        p256_internal_run(w, formulas.start);
        p256_internal_run(w, formulas.add);
        CHECK(holds(X1, zero) && holds(Y1, zero) && holds(Z1, zero));

        put_q_and_t(c); /* Q = -T */
        p256_internal_run(w, formulas.start);
        put(T1, zero);
        operate(SUB(Y1, T1, Y1));
        p256_internal_run(w, formulas.add);
        CHECK(holds(Z1, zero) && !holds(Y1, zero));

        put_q_and_t(c); /* Q at infinity */
        put(Z1, zero);
        p256_internal_run(w, formulas.twice);
        CHECK(holds(Z1, zero));
        p256_internal_run(w, formulas.add);
        CHECK(holds(Z1, zero) && q_is(&infinity));
    }
}

/*
 * 5. The ladder. Its crafted scalars are among those for multiply_base() and
 * multiply_point().
 */

static void test_comb_lookup(void)
{
    FOR_EACH_CASE (teeth, comb_digits) {
        workspace_reset();
        bytes_fill(w + SCALAR, 0, LIMBS * sizeof *w);
        for (unsigned i = 0; i < 3; i++) {
            const unsigned bit = ladder_comb.first + i * ladder_comb.spacing;

            w[SCALAR + bit / 32] |= (uint32_t)(teeth >> i & 1) << bit % 32;
        }
        ladder_lookup(w, &ladder_comb, comb_table, ladder_comb.first);
        CHECK(holds(X2, comb_digits[teeth].x) && holds(Y2, comb_digits[teeth].y));
    }
}

/* ECDH shows only x, but verification needs the right y as well. */
static void test_window_gives_y(void)
{
    for (size_t i = 0; test_case(i) < 2; i++) {
        workspace_begin(point_multiples[i].k);
        CHECK(point_load(w, points[0].pub) == P256_SUCCESS);
        multiply_point(w);
        CHECK(result_is(&point_multiples[i].product) && w[X1 + TOP] == 0);
    }
}

static void run_default_tests(void)
{
    RUN(test_step_count);
    RUN(test_divsteps);
    RUN(test_divide);

    RUN(test_formulas);
    RUN(test_formula_exceptions);

    RUN(test_comb_lookup);
    RUN(test_window_gives_y);
}

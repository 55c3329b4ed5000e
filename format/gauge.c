#include "format/gauge.h"

#include <math.h>

enum {
    POINT = 1088 /* how many bits of the sum are a fraction */
};

static long double number_of(const struct trc_value *value)
{
    if (value->type == TRC_TYPE_DOUBLE)
        return value->real;
    return value->type == TRC_TYPE_SIGNED ? (long double)value->integer : (long double)value->bits;
}

/* `sign` is 1 for the greater and -1 for the less. Of equal numbers, such as 1 and 1.0, the same
 * one wins in any order. */
static void keep_extreme(struct trc_value *extreme, const struct trc_value *value, int sign)
{
    long double old = number_of(extreme), new = number_of(value);
    int order = TRC_COMPARE(new, old) * sign;
    if (new == old)
        order = value->type != extreme->type ? TRC_COMPARE(extreme->type, value->type)
                                             : TRC_COMPARE(extreme->bits, value->bits);
    if (order > 0 || isnan(old))
        *extreme = *value;
}

static bool is_later(struct trc_sample_order a, struct trc_sample_order b)
{
    if (a.time_ns != b.time_ns)
        return a.time_ns > b.time_ns;
    return a.stream != b.stream ? a.stream > b.stream : a.place > b.place;
}

static void keep_landmarks(struct trc_gauge *gauge, const struct trc_value *min,
                           const struct trc_value *max, const struct trc_value *last,
                           struct trc_sample_order order)
{
    if (!gauge->count) {
        gauge->min = *min;
        gauge->max = *max;
    }
    keep_extreme(&gauge->min, min, -1);
    keep_extreme(&gauge->max, max, 1);
    if (!gauge->count || is_later(order, gauge->last_order)) {
        gauge->last = *last;
        gauge->last_order = order;
    }
}

static void add_double(struct trc_gauge *gauge, uint64_t bits)
{
    unsigned exponent = bits >> 52 & 0x7ff;
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (uint64_t)(exponent != 0) << 52;
    unsigned place = POINT - 1075 + TRC_MAX(exponent, 1);
    unsigned __int128 shifted = (unsigned __int128)mantissa << place % 64;
    int sign = bits >> 63 ? -1 : 1;
    gauge->digits[place / 64] += sign * (__int128)(uint64_t)shifted;
    gauge->digits[place / 64 + 1] += sign * (__int128)(shifted >> 64);
}

void trc_gauge_add(struct trc_gauge *gauge, const struct trc_value *value,
                   struct trc_sample_order order)
{
    keep_landmarks(gauge, value, value, value, order);
    gauge->count++;
    if (value->type == TRC_TYPE_SIGNED)
        gauge->digits[POINT / 64] += value->integer;
    else if (value->type != TRC_TYPE_DOUBLE)
        gauge->digits[POINT / 64] += value->bits;
    else if (isfinite(value->real))
        add_double(gauge, value->bits);
    else
        gauge->sum_of_nonfinite += value->real;
}

void trc_gauge_merge(struct trc_gauge *into, const struct trc_gauge *from)
{
    if (!from->count)
        return;
    keep_landmarks(into, &from->min, &from->max, &from->last, from->last_order);
    into->count += from->count;
    into->sum_of_nonfinite += from->sum_of_nonfinite;
    for (size_t i = 0; i < TRC_COUNT_OF(into->digits); i++)
        into->digits[i] += from->digits[i];
}

double trc_gauge_mean(const struct trc_gauge *gauge)
{
    if (!isfinite(gauge->sum_of_nonfinite))
        return gauge->sum_of_nonfinite;
    /* With signed digits, the highest that is not zero dominates, so nothing cancels. */
    long double sum = 0, unit = 0x1p-1088L;
    __int128 carry = 0;
    for (int i = 0; i < (int)TRC_COUNT_OF(gauge->digits); i++) {
        carry += gauge->digits[i];
        int64_t digit = (int64_t)carry;
        carry = (carry - digit) >> 64;
        sum += digit * unit;
        unit *= 0x1p64L;
    }
    return (double)(sum / gauge->count);
}

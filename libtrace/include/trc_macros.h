/* How the macros of <trc.h> work. Programs include <trc.h>, and use nothing here by name. */
#ifndef TRC_MACROS_H
#define TRC_MACROS_H

#include <stddef.h>
#include <stdint.h>

enum {
    TRC_SPAN_,
    TRC_INSTANT_,
    TRC_COUNTER_,
    TRC_ACTIVITY_,
    TRC_ANNOTATE_
};

enum {
    TRC_SIGNED_,
    TRC_UNSIGNED_,
    TRC_DOUBLE_,
    TRC_BOOL_,
    TRC_STRING_,
    TRC_ENTITY_
};

#ifndef TRC_MAX_LEVEL
#define TRC_MAX_LEVEL INT32_MAX
#endif

#define TRC_UNTIL_NUL_ SIZE_MAX

struct trc_arg {
    const char *key;
    uint32_t type;
    uint32_t key_is_literal;
    uint64_t bits; /* a number, or the size of `text` */
    const char *text;
};

/* What the library remembers of one place in the program, to look its strings up only once. */
struct trc_site_ {
    uint32_t id;
    uint64_t signature;
};

#define TRC_INLINE_ static inline __attribute__((always_inline, no_instrument_function, unused))

#ifdef __clang__
#define TRC_API __attribute__((visibility("default")))
#else
#define TRC_API __attribute__((visibility("default"), noplt))
#endif

#ifdef TRC_DISABLE
#define TRC_IS_ON_() 0
#define trc_begin_site_(site, name) ((void)(site), 0U)
#define trc_record_(site, kind, name, name_size, args, count) ((void)(site), (void)(args), 0U)
#define trc_skip_(name, name_size) 0U
#define trc_end_scope_(generation) ((void)0)
#define TRC_KEEPS_(level) 0
#else
#define TRC_IS_ON_() (__atomic_load_n(&trc_generation_, __ATOMIC_RELAXED) != 0)
#define TRC_KEEPS_(level) ((level) <= __atomic_load_n(&trc_level_, __ATOMIC_RELAXED))

#ifdef __cplusplus
extern "C" {
#endif

/* The number of the recording under way, or 0. A scope keeps the number that its begin returned,
 * so that it never ends a span of a later recording. */
extern __attribute__((visibility("default"))) uint32_t trc_generation_;
/* The highest level that is kept; 0 during a pause. */
extern __attribute__((visibility("default"))) int trc_level_;

TRC_API uint32_t trc_begin_site_(struct trc_site_ *site, const char *name);
/* Returns the generation, or for an activity its handle. */
TRC_API uint64_t trc_record_(struct trc_site_ *site, int kind, const char *name, size_t name_size,
                             const struct trc_arg *args, size_t count);
/* Notes a span that is not recorded, so that its end and annotations go to no other. */
TRC_API uint32_t trc_skip_(const char *name, size_t name_size);
TRC_API void trc_end_scope_(uint32_t generation);

#ifdef __cplusplus
}
#endif
#endif

TRC_INLINE_ void trc_close_scope_(const uint32_t *generation)
{
    if (*generation)
        trc_end_scope_(*generation);
}

#if defined __clang__ && __clang_major__ >= 22
/* Its -Wpedantic would name __COUNTER__ at each use. */
/* clang-format off */
#define TRC_SCOPE_(level, begin)                                                                   \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")      \
    TRC_SCOPE_NUMBERED_(level, begin, __COUNTER__) _Pragma("clang diagnostic pop")
/* clang-format on */
#else
#define TRC_SCOPE_(level, begin) TRC_SCOPE_NUMBERED_(level, begin, __COUNTER__)
#endif
#define TRC_SCOPE_NUMBERED_(level, begin, unique) TRC_SCOPE_NAMED_(level, begin, unique)
#define TRC_SCOPE_NAMED_(level, begin, unique)                                                     \
    __attribute__((cleanup(trc_close_scope_), unused)) const uint32_t trc_scope_##unique =         \
        (level) > TRC_MAX_LEVEL || !TRC_IS_ON_() ? 0                                               \
        : TRC_KEEPS_(level)                      ? trc_low_half_(begin)                            \
                                                 : trc_skip_("", 0)

#define TRC_BEGIN_(level, name, ...)                                                               \
    ((void)(!TRC_IS_ON_() ? 0                                                                      \
            : (level) <= TRC_MAX_LEVEL && TRC_KEEPS_(level)                                        \
                ? TRC_EVENT_(TRC_SPAN_, name, __VA_ARGS__)                                         \
                : trc_skip_named_(TRC_NAME_(name))))

#define TRC_MARK_(level, kind, ...)                                                                \
    ((void)(TRC_LEVEL_IS_ON(level) ? TRC_EVENT_(kind, __VA_ARGS__, TRC_LAST_ARG_) : 0))

TRC_INLINE_ uint32_t trc_low_half_(uint64_t generation)
{
    return generation & UINT32_MAX;
}

TRC_INLINE_ uint64_t trc_skip_named_(struct trc_arg name)
{
    return (void)name, trc_skip_(name.text, name.bits);
}

/* A constant expression has the compiler decide before inlining, which could otherwise make one
 * site see two names. */
#ifdef __cplusplus
#define TRC_IS_LITERAL_(text) (std::integral_constant<int, __builtin_constant_p(text)>::value)
#else
#define TRC_IS_LITERAL_(text) __builtin_choose_expr(__builtin_constant_p(text), 1, 0)
#endif

#define TRC_EVENT_(kind, name, ...) TRC_RECORD_(kind, TRC_IS_LITERAL_(name), name, __VA_ARGS__)
#define TRC_RECORD_(kind, is_literal, name, ...)                                                   \
    __extension__({                                                                                \
        static struct trc_site_ trc_place_;                                                        \
        trc_dispatch_(&trc_place_, is_literal, kind, TRC_NAME_(name), TRC_ARGS_(__VA_ARGS__));     \
    })

TRC_INLINE_ struct trc_arg trc_value_(uint32_t type, uint64_t bits, const char *text)
{
    struct trc_arg arg = {"", type, 1, bits, text};
    return arg;
}

/* Ends each list of arguments, since standard C has no empty ones. */
#define TRC_LAST_ARG_ trc_value_(TRC_SIGNED_, 0, "")

TRC_INLINE_ struct trc_arg trc_arg_(const char *key, int key_is_literal, struct trc_arg arg)
{
    arg.key = key;
    arg.key_is_literal = key_is_literal != 0;
    return arg;
}

TRC_INLINE_ struct trc_arg trc_double_(double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return trc_value_(TRC_DOUBLE_, bits, "");
}

TRC_INLINE_ struct trc_arg trc_string_(const char *text)
{
    return trc_value_(TRC_STRING_, TRC_UNTIL_NUL_, text);
}

TRC_INLINE_ uint64_t trc_dispatch_(struct trc_site_ *site, int is_literal, int kind,
                                   struct trc_arg name, const struct trc_arg *args, size_t count)
{
    if (is_literal && kind == TRC_SPAN_ && count == 1 && name.bits == TRC_UNTIL_NUL_)
        return trc_begin_site_(site, name.text);
    return trc_record_(is_literal ? site : NULL, kind, name.text, name.bits, args, count - 1);
}

#if defined __cplusplus && __cplusplus < 201703L
#error "<trc.h> needs C++17 or later: compile with -std=c++17"
/* These keep that error from being buried under others. */
#include <type_traits>
#define TRC_NAME_(name) trc_string_("")
#define TRC_VALUE_(value, spelling) trc_string_("")
#define TRC_ARGS_(...) NULL, 1

#elif defined __cplusplus
extern "C++" {
#include <initializer_list>
#include <string_view>
#include <type_traits>

template <typename Value> TRC_INLINE_ trc_arg trc_value_of_(const Value &value)
{
    if constexpr (std::is_same_v<Value, bool>)
        return trc_value_(TRC_BOOL_, value, "");
    else if constexpr (std::is_enum_v<Value>)
        return trc_value_of_(static_cast<std::underlying_type_t<Value>>(value));
    else if constexpr (std::is_floating_point_v<Value>)
        return trc_double_(static_cast<double>(value));
    else if constexpr (std::is_integral_v<Value>)
        return trc_value_(std::is_signed_v<Value> ? TRC_SIGNED_ : TRC_UNSIGNED_,
                          static_cast<uint64_t>(value), "");
    else if constexpr (std::is_convertible_v<Value, const char *> || std::is_array_v<Value>)
        return trc_string_(value);
    else if constexpr (std::is_pointer_v<Value>)
        return trc_value_(TRC_UNSIGNED_, reinterpret_cast<uintptr_t>(value), "");
    else if constexpr (std::is_convertible_v<Value, std::string_view>)
        return trc_value_(TRC_STRING_, std::string_view(value).size(),
                          std::string_view(value).data());
    else
        return trc_value_of_(+value); /* std::atomic, and whatever else converts to a number */
}

template <typename Name> TRC_INLINE_ trc_arg trc_name_of_(const Name &name)
{
    if constexpr (std::is_array_v<Name> || std::is_convertible_v<Name, const char *>)
        return trc_string_(name);
    else
        return trc_value_of_(std::string_view(name));
}

TRC_INLINE_ uint64_t trc_dispatch_(trc_site_ *site, int is_literal, int kind, trc_arg name,
                                   std::initializer_list<trc_arg> args)
{
    return trc_dispatch_(site, is_literal, kind, name, args.begin(), args.size());
}
}

#define TRC_NAME_(name) trc_name_of_(name)
#define TRC_VALUE_(value, spelling) trc_value_of_(value)
#define TRC_ARGS_(...) {__VA_ARGS__}

#else

TRC_INLINE_ struct trc_arg trc_signed_(int64_t value)
{
    return trc_value_(TRC_SIGNED_, (uint64_t)value, "");
}

TRC_INLINE_ struct trc_arg trc_unsigned_(uint64_t value)
{
    return trc_value_(TRC_UNSIGNED_, value, "");
}

TRC_INLINE_ struct trc_arg trc_bool_(_Bool value)
{
    return trc_value_(TRC_BOOL_, value, "");
}

TRC_INLINE_ struct trc_arg trc_real_(long double value)
{
    return trc_double_((double)value);
}

TRC_INLINE_ struct trc_arg trc_address_(const void *value)
{
    return trc_unsigned_((uintptr_t)value);
}

/* Before C23, `true` and `false` are ints, and only their spelling tells them from 1 and 0. */
TRC_INLINE_ struct trc_arg trc_as_spelled_(struct trc_arg arg, const char *spelling)
{
    if (!__builtin_strcmp(spelling, "true") || !__builtin_strcmp(spelling, "false"))
        arg.type = TRC_BOOL_;
    return arg;
}

/* For the types that not every compiler has, such as _Float32 and __float128. */
#define TRC_IS_FLOATING_(value) (__builtin_classify_type(value) == __builtin_classify_type(0.0))

#define TRC_NAME_(name) trc_string_(name)
/* clang-format off */
#if __STDC_VERSION__ >= 202311L && defined __BITINT_MAXWIDTH__
#define TRC_NEWER_TYPES_ unsigned _BitInt(64): trc_unsigned_, typeof(nullptr): trc_address_,
#else
#define TRC_NEWER_TYPES_
#endif
#define TRC_VALUE_(value, spelling)                                                                \
    trc_as_spelled_(_Generic((value),                                                              \
        _Bool: trc_bool_,                                                                          \
        unsigned char: trc_unsigned_, unsigned short: trc_unsigned_, unsigned: trc_unsigned_,      \
        unsigned long: trc_unsigned_, unsigned long long: trc_unsigned_,                           \
        float: trc_real_, double: trc_double_, long double: trc_real_,                             \
        char *: trc_string_, const char *: trc_string_,                                            \
        void *: trc_address_, const void *: trc_address_,                                          \
        TRC_NEWER_TYPES_                                                                           \
        default: __builtin_choose_expr(TRC_IS_FLOATING_(value), trc_real_, trc_signed_))(value),   \
        spelling)
/* clang-format on */
#define TRC_ARGS_(...)                                                                             \
    (const struct trc_arg[]){__VA_ARGS__},                                                         \
        sizeof((const struct trc_arg[]){__VA_ARGS__}) / sizeof(struct trc_arg)

#endif
#endif

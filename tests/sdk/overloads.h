// Checks expressions of intrinsics against models that work an element at a time.
#pragma once

#include "functions.h"

#include <functional>

namespace cellar::test {

using Integer = std::int64_t;

/// A vector type. Models see each element as an integer, so arithmetic on floats is tried with whole numbers only.
struct Type {
    std::string name, scalar;
    unsigned bits;
    bool is_signed = false, is_float = false;

    unsigned count() const { return 128 / bits; }
    Integer element(Wide vector, unsigned index) const;
    Wide make(const std::function<Integer(unsigned index)>& element) const;
    Wide splat(Integer value) const;
    /// The types of the same width.
    Type as_signed() const;
    Type as_unsigned() const;
};

inline const Type uchar16{"vec_uchar16", "unsigned char", 8}, char16{"vec_char16", "signed char", 8, true},
    ushort8{"vec_ushort8", "unsigned short", 16}, short8{"vec_short8", "short", 16, true},
    uint4{"vec_uint4", "unsigned", 32}, int4{"vec_int4", "int", 32, true},
    ullong2{"vec_ullong2", "unsigned long long", 64}, llong2{"vec_llong2", "long long", 64, true},
    float4{"vec_float4", "float", 32, true, true}, double2{"vec_double2", "double", 64, true, true};

using Types = std::vector<Type>;
using Model = std::function<Wide(Wide a, Wide b, Wide c)>;
using ElementModel = std::function<Integer(Integer a, Integer b, Integer c)>;

/// Collects expressions, then compiles them as C and C++, with and without optimisation, and tries each on many values.
class Overloads : public testing::Test {
protected:
    /// The expression's variables are `a`, `b` and `c`, of the given types. It must have exactly the type `result`.
    void expect(const Type& result, const std::string& expression, Types operands, Model model);
    /// For a model that needs only the same element of each operand.
    void expect_each(const Type& result, const std::string& expression, Types operands, const ElementModel& model);
    /// Tries `name(a, scalar)` with a variable, and with constants on both sides of what an instruction can hold.
    void expect_with_scalar(const Type& result, const std::string& name, const Type& type, const ElementModel& model);

    void TearDown() override;

private:
    struct Case {
        Type result;
        std::string expression;
        Types operands;
        Model model;
    };

    std::string source() const;

    std::vector<Case> cases_;
};

} // namespace cellar::test

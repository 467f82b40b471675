// The bodies of the built-in functions that are more than one operation.
//
// Those on floats are the formulas by which Vulkan bounds their error. None branches, so that an interval which
// straddles a comparison does not end an interpreter's run.

#pragma once

#include "core/glsl/built_ins/functions/term.h"

namespace shakedown::glsl::built_ins::formulas {

Term choose(Term x, Term y, Term takes_y);
Term modf(Term x, Term whole);
Term frexp(Term x, Term exponent);
Term reinterpret(Term x);  // Its bits as the function's result. Lower components hold the lower bits.

Term dot(Term x, Term y);
Term length(Term x);
Term distance(Term x, Term y);
Term cross(Term x, Term y);
Term normalize(Term x);
Term face_forward(Term normal, Term incident, Term reference);
Term reflect(Term incident, Term normal);
Term refract(Term incident, Term normal, Term eta);

Term outer_product(Term column, Term row);
Term transpose(Term matrix);
Term determinant(Term matrix);
Term inverse(Term matrix);

Term add_with_carry(Term x, Term y, Term carry);
Term subtract_with_borrow(Term x, Term y, Term borrow);
void multiply_extended(Term x, Term y, Term high, Term low);
Term extract_field(Term x, Term offset, Term count);
Term insert_field(Term base, Term field, Term offset, Term count);
Term bit_count(Term x);
Term find_lsb(Term x);
Term find_msb(Term x);

Term noise(Term x);

}  // namespace shakedown::glsl::built_ins::formulas

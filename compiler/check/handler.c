// `T.with_exception_handling()`: puts a STEP_TRY before the steps of T and a STEP_HOLD after each result.
#include "check/checker.h"

static Type *failure_type(Type *element) {
  const Field fields[] = {{"element", element},
                          {"error", &type_string},
                          {"step", &type_string},
                          {"file", type_optional(&type_string)},
                          {"line", type_optional(&type_int)}};
  return type_record((Fields){duplicate(fields, sizeof fields), COUNT_OF(fields), COUNT_OF(fields)});
}

static Meaning *hold(Checker *c, const Use *use, Step *handler, Meaning *result) {
  if (result->kind == MEANING_GROUP) {
    Meaning *group = NEW(Meaning, .kind = MEANING_GROUP);
    vec_each (member, result->members)
      vec_push(&group->members, ((Member){member.name, hold(c, use, handler, member.meaning)}));
    return group;
  }
  if (result->kind != MEANING_COLLECTION || result->collection->producer->id < handler->id) return result;
  Step *step =
      add_element_step(c, &(Use){.name = use->name, .span = use->span, .input = result}, STEP_HOLD, "held");
  vec_push(&handler->try.holds, step);
  Meaning *held = add_result(c, step, result->collection->type);
  held->collection->is_failures = result->collection->is_failures;
  held->collection->may_dangle |= result->collection->may_dangle;
  return held;
}

static const char *why_uncoverable(const Step *handler, const Step *step) {
  if (step->kind == STEP_TIMELINE) return "a change to its state cannot be taken back";
  if (step_is_barrier(step)) return "it works on many elements at once";
  if (step->kind == STEP_WRITE && step->write.format != FORMAT_LOG)
    return "what it has written cannot be taken back";
  if (step_is_source(step) && step != handler->try.reader)
    return "it is a source that has no input to set aside";
  if (step->kind == STEP_PARDO && step->pardo.lifecycle && step->pardo.lifecycle->emits_at_end)
    return "its finish_bundle emits with no input to blame";
  vec_each (input, step->inputs)
    if (input->producer->id < handler->id) return "it takes a collection from outside";
  return NULL;
}

static bool check_coverage(Checker *c, Step *handler) {
  for (int i = handler->id + 1; i < c->program->steps.count; i++) {
    Step *step = c->program->steps.items[i];
    if (step->kind == STEP_READ && !handler->inputs.count && !handler->try.reader && step->handler == handler)
      handler->try.reader = step;
    const char *why = why_uncoverable(handler, step);
    if (!why) continue;
    diagnostic_help(
        error_at(c, handler->span, "with_exception_handling cannot cover %s: %s", step->transform, why),
        "put it on the reader or the element-wise steps that can fail");
    return false;
  }
  if (handler->inputs.count || handler->try.reader) return true;
  error_at(c, handler->span,
           "with_exception_handling needs a reader, or a transform with one collection as its input");
  return false;
}

static Meaning *cover(Checker *c, const Use *use, Ast *transform, Argument *threshold) {
  Type *ratio = type_optional(&type_float);
  Expr *limit = threshold ? argument_global(c, threshold, ratio, "`threshold=`")
                          : NEW(Expr, EXPR_EMPTY, ratio, use->span);
  const Expr *constant = expr_constant(limit);
  if (constant && constant->kind == EXPR_SOME &&
      !(operand(constant, 0)->real >= 0 && operand(constant, 0)->real <= 1))
    error_at(c, limit->span, "`threshold=` is a ratio from 0 to 1");
  Step *step = use->input ? add_element_step(c, use, STEP_TRY, "element") : add_step(c, use, STEP_TRY);
  step->try.threshold = limit;
  Type *element = use->input ? use->input->collection->type : &type_string;
  Meaning *inner = add_result(c, step, element), *failures = add_result(c, step, failure_type(element));
  step_output(step)->may_dangle = true;
  step->outputs.items[1]->is_failures = true;
  c->at.handler = step;
  c->at.needs = NULL;
  Meaning *result = apply_transform(c, transform, use->input ? inner : NULL);
  if (result->kind == MEANING_ERROR || !check_coverage(c, step)) return &meaning_error;
  Meaning *pair = NEW(Meaning, .kind = MEANING_GROUP);
  vec_push(&pair->members, (Member){.meaning = hold(c, use, step, result)});
  vec_push(&pair->members, (Member){.meaning = failures});
  return pair;
}

static Text covered_name(Ast *transform) {
  if (transform->kind == AST_LABELLED) return covered_name(transform->labelled.transform);
  if (is_modified_transform(transform)) return covered_name(transform->call.callee->field.base);
  return span_text((transform->kind == AST_CALL ? transform->call.callee : transform)->span);
}

Meaning *check_handler(Checker *c, Ast *call, Meaning *input) {
  Ast *transform = call->call.callee->field.base;
  Use use = {.name = covered_name(transform).data, .span = call->span, .input = input};
  Argument **arguments =
      match_arguments(c, "with_exception_handling", call->span, parse_signature(c, "(threshold = null)"),
                      make_arguments(call->call.arguments));
  if (!arguments || (input && input->kind == MEANING_ERROR)) return &meaning_error;
  if (c->at.body || (input && input->kind != MEANING_COLLECTION) || transform->kind == AST_PIPE) {
    diagnostic_help(
        error_at(c, call->span,
                 "with_exception_handling needs a reader, or a transform with one collection as its input"),
        "to cover several steps, put them in a `transform`");
    return &meaning_error;
  }
  Place outer = c->at;
  Meaning *result = cover(c, &use, transform, arguments[0]);
  c->at = outer;
  return result;
}

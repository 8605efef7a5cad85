// `with_exception_handling`.
//
// The covered steps go in a function of their own, which keeps its results in the thread's state. They are
// passed on only after it returns, so a failing element emits nothing and later failures are not caught.
#include "codegen/gen.h"

void init_handler(Gen *g, const Step *step) {
  declare_object(g, step, "BeamHandler ", "handler", ".sink");
  file_include(&g->file, "exec/handler.h");
  const char *threshold = gen_stored(g, step->try.threshold, "threshold");
  LINE("beam_handler_init(&%s, &%s, %s.present, %s.value);", step_code(g, step)->object, step_info(g, step),
       threshold, threshold);
}

typedef struct {
  Walker walker;
  int emits;
  bool has_loop;
} EmitFinder;

static bool find_emit(Walker *walker, Stmt *stmt) {
  EmitFinder *finder = (EmitFinder *)walker;
  finder->emits += stmt->kind == STMT_EMIT;
  finder->has_loop |= stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE;
  return true;
}

static bool gets_at_most_one(const Step *hold, const Step *handler) {
  for (Step *step = step_input(hold)->producer; step != handler && step->kind != STEP_READ;
       step = step_input(step)->producer) {
    EmitFinder finder = {.walker.on_stmt = find_emit};
    if (step->kind == STEP_PARDO) walk_step(&finder.walker, step);
    bool is_plain_map = step->kind == STEP_PARDO && step->pardo.body.count == 1 &&
                        step->pardo.body.items[0]->kind == STMT_EMIT;
    if (step->kind == STEP_FLATTEN ||
        (step->kind == STEP_WINDOW && step->window.kind == BEAM_SLIDING_WINDOWS) || finder.emits > 1 ||
        (finder.has_loop && !is_plain_map))
      return false;
  }
  return true;
}

// A plain reader's one result goes straight on, since nothing between can fail.
static bool covers_only_reader(const Step *handler) {
  const Step *reader = handler->try.reader;
  if (!reader) return false;
  vec_each (consumer, step_output(reader)->consumers)
    if (consumer->kind != STEP_HOLD) return false;
  return true;
}

static bool covers_stamping(Gen *g, const Step *handler, const Step *hold) {
  for (int id = handler->id; id < hold->id; id++) {
    StepKind kind = g->plan->program->steps.items[id]->kind;
    if (kind == STEP_TIMESTAMPS || kind == STEP_WINDOW) return true;
  }
  return false;
}

static bool holds_stamp(const StepCode *code, const Step *hold) {
  return code->held_type != hold->element->type;
}

void declare_holds(Gen *g, const Step *handler) {
  if (covers_only_reader(handler)) return;
  Type *two_ints = type_pair(&type_int, &type_int);
  vec_each (hold, handler->try.holds) {
    StepCode *code = step_code(g, hold);
    code->holds_many = !gets_at_most_one(hold, handler);
    code->held_type = covers_stamping(g, handler, hold)
                          ? type_pair(hold->element->type, type_pair(two_ints, two_ints))
                          : hold->element->type;
    code->held =
        state_member(g, code->holds_many ? "BeamList" : c_type(g, type_maybe(code->held_type)), "held");
  }
}

void gen_hold(Gen *g, const Step *step, const char *element) {
  const StepCode *code = step_code(g, step);
  if (!code->held) {
    gen_emit(g, step_output(step), element);
    return;
  }
  if (holds_stamp(code, step)) {
    element = out_declare(g->frame.out, c_type(g, code->held_type), "stamped", format("{._0 = %s}", element));
    LINE("memcpy(&%s._1, &cx->stamp, sizeof cx->stamp);", element);
  }
  g->frame.allocates |= code->holds_many;
  if (code->holds_many)
    LINE("BEAM_PUSH(cx, %s, %s) = %s;", code->held, c_type(g, code->held_type), element);
  else
    LINE("%s = (%s){%s, true};", code->held, c_type(g, type_maybe(code->held_type)), element);
}

// Returns a call of the function.
static const char *gen_covered(Gen *g, const Step *handler, const Collection *input, const char *element) {
  Frame outer = begin_function(g);
  const char *parameter = out_parameter(g->frame.out, c_type(g, input->type), element_hint(input));
  vec_each (hold, handler->try.holds) {
    const StepCode *code = step_code(g, hold);
    LINE(code->holds_many ? "%s = (BeamList){};" : "%s.present = false;", code->held);
  }
  gen_emit(g, input, parameter);
  LINE("return true;");
  const char *name = file_name(&g->file, format("try_step_%d", handler->id + 1));
  out_finish(g->frame.out, NULL, "static inline bool", name);
  g->frame = outer;
  g->frame.allocates = true;
  return format("%s(cx, %s)", name, element);
}

static void gen_release(Gen *g, const Step *hold) {
  const StepCode *code = step_code(g, hold);
  const char *type = c_type(g, code->held_type), *index = out_name(g->frame.out, "i");
  if (code->holds_many)
    OPEN("for (int64_t %s = 0; %s < %s.count; %s++)", index, index, code->held, index);
  else
    OPEN("if (%s.present)", code->held);
  const char *value = code->holds_many ? format("BEAM_ITEMS(%s, %s)[%s]", type, code->held, index)
                                       : format("%s.value", code->held);
  if (holds_stamp(code, hold)) {
    LINE("memcpy(&cx->stamp, &%s._1, sizeof cx->stamp);", value);
    value = format("%s._0", value);
  }
  gen_emit(g, step_output(hold),
           out_declare(g->frame.out, c_type(g, hold->element->type), element_hint(step_output(hold)), value));
  CLOSE();
}

static void gen_catch(Gen *g, const Step *handler, const char *element) {
  const Collection *failures = handler->outputs.items[1];
  Type *type = failures->type;
  element = store(g, type_field(type, 0), "element", element);
  const char *caught = out_declare(g->frame.out, "BeamFailure", "caught",
                                   format("beam_catch(cx, &%s, %s, &%s)", step_code(g, handler)->object,
                                          describe(g, type_field(type, 0)), element));
  g->frame.allocates = true;
  if (failures->consumers.count == 0) {
    gen_count(g, failures, NULL);
    return;
  }
  const char *has_file = format("%s.file.data != NULL", caught);
  gen_emit(g, failures,
           out_declare(g->frame.out, c_type(g, type), "failure",
                       format("{%s, %s.error, %s.step, {%s.file, %s}, {%s.line, %s}}", element, caught,
                              caught, caught, has_file, caught, has_file)));
}

void gen_try(Gen *g, const Step *step, const char *element) {
  LINE("beam_count_input(cx, &%s);", step_code(g, step)->object);
  const char *saved = gen_saved_stamp(g, step);
  OPEN("if (%s)", gen_covered(g, step, step_output(step), element));
  vec_each (hold, step->try.holds) gen_release(g, hold);
  gen_restored_stamp(g, saved);
  ELSE();
  gen_restored_stamp(g, saved);
  gen_catch(g, step, element);
  CLOSE();
  gen_held_ticks(g, step);
}

void gen_tried_record(Gen *g, const Step *reader, const char *is_parsed, const char *element,
                      const char *text) {
  const Step *handler = reader->handler;
  const char *failure = format("beam_failed(cx, NULL, &%s, NULL, NULL)", step_info(g, reader));
  LINE("beam_count_input(cx, &%s);", step_code(g, handler)->object);
  if (covers_only_reader(handler)) {
    OPEN("if (%s)", bare(is_parsed));
    gen_emit(g, step_output(reader), element);
    ELSE();
    LINE("%s;", failure);
  } else {
    OPEN("if (%s ? %s : %s)", is_parsed, gen_covered(g, handler, step_output(reader), element), failure);
    vec_each (hold, handler->try.holds) gen_release(g, hold);
    ELSE();
  }
  gen_catch(g, handler, format("beam_utf8_repair(cx, %s)", text));
  CLOSE();
  gen_held_ticks(g, handler);
}

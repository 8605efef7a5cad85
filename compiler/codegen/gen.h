// What the files of the code generator share.
//
// Generating an expression writes any statements that it needs and returns a C expression with no side
// effects. Generating a step writes its code with its consumers' inside, so an element stays in registers.
#pragma once

#include "codegen/codegen.h"
#include "codegen/writer.h"

// What is known about one step's code.
typedef struct {
  const char *info;     // its BeamStep
  const char *object;   // its reader, writer, shuffle or handler
  const char *sink;     // the address of that object's BeamSink
  const char *function; // if it is not inline
  bool allocates;       // in that function
  const char *arena;    // of a dofn whose fields point to things
  const char *heap;
  const char *held; // where a STEP_HOLD keeps its elements
  bool holds_many;
  Type *held_type; // its element, with its stamp if a covered step sets that
  const struct Accumulator *accumulator;
  const char *fold; // the function that adds a batch to its table
  int first_count;  // the number under which its first output is counted
} StepCode;

// The step whose code is being written, which any failure is blamed on.
typedef struct {
  const Step *step;
  const char *element; // NULL if there is none
  Type *type;
  Demand *demand;    // NULL unless parts of the element were dropped
  const char *arena; // that has been swapped into the context
  const char *which; // a C expression for the BeamStep, if that is known only at run time
} Blame;

typedef struct Return {
  struct Return *outer;
  const Expr *block;
  const char *result;
  const char *label; // NULL until it is needed
  const Stmt *last;  // which needs no jump
  bool is_function;
} Return;

// The C function being written.
typedef struct {
  Out *out;
  Blame blame;
  Return *returns;
  const Function *function;
  const char *result; // where a function that can fail puts its result
  bool allocates;
  bool avoids_branches; // in choices between ints
  Line *first_line;     // for declaring `counts`, once that is needed
  const char *counts;
} Frame;

typedef struct {
  const Plan *plan;
  CFile file;
  Frame frame;
  StepCode *steps;
  Map types, descriptions, constants;
  Map regex_slots;
  Map cursors;              // of the calls in the loops being written
  Variables late_constants; // dict literals, made once at start-up
  Map state_names;
} Gen;

#define LINE(...) out_line(g->frame.out, __VA_ARGS__)
#define OPEN(...) out_open(g->frame.out, __VA_ARGS__)
#define ELSE() out_else(g->frame.out)
#define CLOSE() out_close(g->frame.out)

enum { MOST_INLINE_CELLS = 24 };

// types.c
const char *c_type(Gen *g, Type *type);
const char *c_member(Gen *g, Type *type, int field);
// `value.member`
const char *c_field(Gen *g, Type *type, const char *value, int field);
// An initialiser for a value that is never read.
const char *c_zero(Type *type);
// The address of the type's BeamType.
const char *describe(Gen *g, Type *type);
const char *describe_used(Gen *g, Type *type, Demand *demand);
// The word in the names of the runtime's functions for a scalar: "int", "timestamp".
static inline const char *scalar_word(Type *type) { return type->alias; }

// constant.c
const char *gen_literal(Gen *g, const Expr *literal);
const char *c_beam_string(const char *text);
// NULL unless the whole expression is known at compile time.
const char *gen_constant(Gen *g, Expr *expr);
const char *global_name(Gen *g, Variable *global);

// expr.c
// `hint` names any variable that is needed for the result.
const char *gen_named(Gen *g, Expr *expr, const char *hint);
const char *gen_expr(Gen *g, Expr *expr);
// The value in a variable, or a part of one, so that it can be used twice or have its address taken.
const char *gen_stored(Gen *g, Expr *expr, const char *hint);
const char *store(Gen *g, Type *type, const char *hint, const char *value);
const char *declare_zero(Gen *g, Type *type, const char *hint);
const char *c_optional(Gen *g, Type *type, const char *value, const char *is_present);
void gen_discard(Gen *g, Expr *expr);

// call.c
const char *gen_builtin(Gen *g, Expr *call, const char *hint);
// Opens a loop over an iterating built-in's items, and returns the item.
const char *gen_iterator(Gen *g, Expr *call, const char *hint, Line **before_loop);
const char *gen_call(Gen *g, Expr *call, const char *hint);
void find_failing_functions(const Program *program);
// Starts a function that takes `cx`. The old frame is returned, to be put back.
Frame begin_function(Gen *g);
const char *site_of(Span span);
// Leaves the function if `call` is false. `span` is NULL if the callee has noted where.
void gen_check(Gen *g, const char *call, const Span *span);
const char *gen_failure(Gen *g, const Span *span);

// stmt.c
void gen_block(Gen *g, Block block);
const char *gen_block_value(Gen *g, Expr *block, const char *hint);
void gen_function_body(Gen *g, const Function *function);
// Frees each turn's memory. `before` and `inside` are lines reserved around the head of the loop.
typedef struct {
  Line *before, *inside;
  bool allocated_before;
} LoopMemory;
LoopMemory begin_loop_memory(Gen *g, Line *before);
// `roots` are the variables from outside the loop that it changes.
void end_loop_memory(Gen *g, LoopMemory loop, Variables roots);
const char *c_roots(Gen *g, Variables roots);

// cursor.c
// Declares the cursors that a loop needs, and returns the calls that have them.
Exprs begin_cursors(Gen *g, Stmt *loop);
void end_cursors(Gen *g, Exprs calls);
// NULL if the call has none.
const char *cursor_of(Gen *g, const Expr *call);

// text.c
void gen_append_text(Gen *g, const char *buffer, Type *type, const char *value);
void gen_append_json(Gen *g, const char *buffer, Type *type, const char *value, const Span *span);
const char *gen_text_of(Gen *g, Type *type, const char *value, const char *hint);
const char *gen_json_of(Gen *g, Type *type, const char *value, const Span *span, const char *hint);
const char *gen_format(Gen *g, Expr *text, const char *hint);

// json.c
// A C condition that parses `json`, a BeamJson, into `result`.
const char *gen_json_parse(Gen *g, Type *type, const char *json, const char *result);

// encode.c
typedef enum { AS_KEY, AS_VALUE } Encoding;
typedef struct {
  Type *type;
  const char *value; // NULL if there is nothing
  Demand *demand;    // NULL for none of it
} Encoded;
extern Demand whole_demand;
// A C expression for the room that the parts need, and `extra` bytes more.
const char *gen_room(Gen *g, Encoded key, Encoded value, int extra);
// These use the variable `at`.
void gen_put(Gen *g, const char *at, Encoding encoding, Encoded part);
void gen_take(Gen *g, const char *at, Encoding encoding, Encoded part);

// step.c
StepCode *step_code(Gen *g, const Step *step);
const char *step_info(Gen *g, const Step *step);
// Declares a step's object at file scope. `sink` leads from it to its BeamSink.
void declare_object(Gen *g, const Step *step, const char *type, const char *hint, const char *sink);
// The name that the steps which take a collection give its element.
const char *element_hint(const Collection *collection);
void gen_emit(Gen *g, const Collection *collection, const char *element);
void gen_step_function(Gen *g, const Step *step);
const char *state_member(Gen *g, const char *type, const char *hint);
// A copy of a value, with all that it points to in `arena`.
const char *gen_owned(Gen *g, const char *arena, Type *type, const char *value);
void blame_step(Gen *g, const Step *step, const char *element);

// handler.c
void gen_try(Gen *g, const Step *step, const char *element);
// A reader's record: `is_parsed` says whether `element` was made from the raw `text`.
void gen_tried_record(Gen *g, const Step *reader, const char *is_parsed, const char *element,
                      const char *text);
void gen_hold(Gen *g, const Step *step, const char *element);
void declare_holds(Gen *g, const Step *handler);
void init_handler(Gen *g, const Step *step);

// stats.c
void init_stats(Gen *g);
// Whether the loop that has just been written is tight enough for the tests of `counts` to show.
bool is_slowed_by_counting(Gen *g, const Step *source);
// Finishes that loop so that the C compiler makes two copies of it, one of which does no counting.
void finish_with_and_without_counts(Gen *g, const char *comment, const char *name);
// Counts an element of `collection`, or of the one `offset` after it if that is not NULL.
void gen_count(Gen *g, const Collection *collection, const char *offset);

// dofn.c
typedef enum { PHASE_SETUP, PHASE_START_BUNDLE, PHASE_FINISH_BUNDLE, PHASE_TEARDOWN } Phase;
void declare_dofn(Gen *g, const Step *step);
void gen_process(Gen *g, const Step *step, const char *element);
void gen_lifecycle(Gen *g, const Stage *stage, Phase phase);

void gen_on_timer(Gen *g, const Step *step, const char *key);

// time.c
// Whether a barrier's results depend on the watermark.
bool waits_for_time(const Step *step);
bool has_sessions(const Step *step);
void init_time(Gen *g, const Step *step);
// Keeps the current stamp, if the step's input has one, for the steps that take that input next.
const char *gen_saved_stamp(Gen *g, const Step *step);
void gen_restored_stamp(Gen *g, const char *saved);
void gen_held_ticks(Gen *g, const Step *handler);
void gen_timestamps(Gen *g, const Step *step, const char *element);
void gen_window(Gen *g, const Step *step, const char *element);
// Stamps what a barrier gives for the group that `record` is in.
void gen_result_stamp(Gen *g, const Step *step, const char *record);
void gen_timeline_loop(Gen *g, const Step *step);

// scout.c
// Moves `cursor` on and returns the element, or else breaks or continues the loop around it.
typedef const char *(*ScoutStep)(Gen *g, const Step *source, const char *cursor);
// What goes before the condition of the source's loop. Empty if it has no scout.
const char *gen_scouting(Gen *g, const Step *source, const char *cursor_type, const char *cursor,
                         ScoutStep gen_next);

// reader.c and sink.c
const char *gen_settings(Gen *g, const char *type, Settings settings, bool is_csv, Strings members);
// Whether a path, a glob or a list of them can name a compressed file.
bool may_be_compressed(Expr *paths);
void init_reader(Gen *g, const Step *step);
// Opens the loop over a bundle's records and writes its body.
void gen_read_loop(Gen *g, const Step *step);
void init_writer(Gen *g, const Step *step);
void gen_write(Gen *g, const Step *step, const char *element);
// Whether each of a Partition's outputs goes only to a writer, and all of those need the same code.
bool routes_to_like_writers(const Step *partition);
void gen_routed_write(Gen *g, const Step *partition, const char *index, const char *element);

// keyed.c
void init_barrier(Gen *g, const Step *step);
void gen_barrier_input(Gen *g, const Step *step, int side, const char *element);
void gen_barrier_loop(Gen *g, const Step *step);
void gen_view(Gen *g, const Step *step);
// Writes one record to the step's shuffle.
void gen_record(Gen *g, const Step *step, Encoded key, Encoded value, int side);
// Opens the loop over a bundle's groups, and returns the group.
const char *open_group_loop(Gen *g, const Step *step, LoopMemory *memory);
// The part of a record's value that follows any session's start.
const char *c_record_value(const Step *step, const char *record);
void gen_put_key(Gen *g, const Step *step, const char *at, Encoded key);
const char *gen_group_key(Gen *g, const Step *step, const char *group, Type *type, Demand *demand);

// combine.c
void init_combine(Gen *g, const Step *step);
// The address of any barrier's BeamShuffle.
const char *shuffle_of(Gen *g, const Step *step);
bool has_table(Gen *g, const Step *step);
void gen_combine_input(Gen *g, const Step *step);
void gen_combine_loop(Gen *g, const Step *step);

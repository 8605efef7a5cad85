// The checked program: a graph of steps joined by collections, with the values and functions that they use.
#pragma once

#include "ir/expr.h"
#include "time/rules.h"

typedef Vec(Collection *) Collections;

// Whether `source_file()` has an answer for a collection's elements.
typedef enum { ORIGIN_NONE, ORIGIN_FILE, ORIGIN_MIXED } Origin;

typedef struct {
  bool has_time;
  const Step *windows; // the WindowInto in force; NULL for the global window with no trigger
  bool is_grouped;     // since then
  bool repeats;        // its elements are panes that may repeat earlier ones
} Timing;

struct Collection {
  Type *type;
  Step *producer;
  int position; // among the producer's outputs
  Steps consumers;
  const char *tag; // of a ParDo's output; NULL for the main one
  Origin origin;
  Timing timing;
  bool may_dangle;  // nothing needs to consume it
  bool is_failures; // something must
  // Set by the plan: the used parts of its elements, and whether a shuffle may have dropped the others.
  struct Demand *demand;
  bool is_pruned;
};

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_LOG } FileFormat;

// A named argument of a reader or writer, for the runtime's member of the same name.
typedef struct {
  const char *name;
  Expr *value;
} Setting;
typedef Vec(Setting) Settings;

// A column of a CSV file that is written.
typedef struct {
  const char *name;
  Expr *value;
  int open_record; // which of the row's open records it lies in, or -1; `name` then follows the field's own
  int field;       // and in which of its fields
} Column;

typedef struct {
  const char *prefix; // of its columns' names
  Expr *value;        // may be optional
  int first_column;
} OpenRecord;

typedef struct {
  Variables fields, state;
  bool is_stateful; // so that its input comes from a STEP_TIMELINE
  Variable *key;    // what `on_timer` is given; NULL if there is none
  Block on_timer;
  Block setup, start_bundle, finish_bundle, teardown;
  bool emits_at_end; // in finish_bundle
} Lifecycle;

typedef enum {
  COMBINER_COUNT,
  COMBINER_SUM,
  COMBINER_MIN,
  COMBINER_MAX,
  COMBINER_MEAN,
  COMBINER_STDDEV,
  COMBINER_TOP,
  COMBINER_COUNT_DISTINCT,
  COMBINER_TO_LIST,
  COMBINER_QUANTILE,
  COMBINER_REDUCE, // a lambda
  COMBINER_CUSTOM, // a CombineFn
} CombinerKind;

typedef struct {
  CombinerKind kind;
  Span span;
  Expr *input;     // what it takes from the element; NULL for `Count()`
  Expr *rank;      // `by=`, or NULL
  Expr *parameter; // Top's n, Quantile's q, or a CombineFn's `create`
  Expr *reverse;   // Top's
  Variable *accumulator, *item, *other;
  Expr *add, *merge, *extract; // of a lambda or a CombineFn, over those three variables
  bool needs_input;            // it has no result over no values
  Variable *result;            // optional if the combiner can come out with nothing
} Combiner;

typedef enum { JOIN_NONE, JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL } JoinKind;
typedef enum { VIEW_SINGLETON, VIEW_LIST, VIEW_DICT, VIEW_MULTIMAP, VIEW_ASSERTION } ViewKind;

typedef enum {
  // Sources
  STEP_CREATE,
  STEP_SEQUENCE,
  STEP_READ,
  // Element-wise
  STEP_PARDO,
  STEP_PARTITION,
  STEP_FLATTEN,
  STEP_TIMESTAMPS,
  STEP_WINDOW,
  STEP_TRY,  // starts the steps that a handler covers: its outputs are their input and the failures
  STEP_HOLD, // ends them: keeps an element's outputs until it has succeeded
  STEP_WRITE,
  // Barriers, which end one stage and start another
  STEP_GROUP,
  STEP_COMBINE,
  STEP_SORT,
  STEP_LIMIT,
  STEP_SPOOL,
  STEP_TIMELINE, // puts each key's elements in time order for the stateful dofn that follows
  STEP_VIEW,
} StepKind;

// A look-up in a view, with its key in terms of the element that the stage started from.
typedef struct {
  Variable *view;
  Expr *key;
} Lookup;

// One use of a user's transform.
typedef struct Composite {
  const struct Composite *outer;
  const char *name;
} Composite;

// Where a step's code goes.
typedef enum {
  PLACED_INLINE, // inside its producer's
  PLACED_SHARED, // in a function, since several places feed it
  PLACED_APART,  // in a function that is not inlined, to keep a large stage in parts
} Placement;

struct Step {
  StepKind kind;
  int id;           // its place in the program; inputs come from earlier steps
  const char *name; // for messages: its label, or else its transform and line
  const char *transform;
  Span span;
  const char *label; // NULL if it has none
  const Composite *composite;
  const void *use; // the same for all the steps that the user wrote as one
  Collections inputs, outputs;
  Variable *element; // what its expressions call the first input's element
  Needs needs;
  Step *handler;       // the innermost STEP_TRY that covers it
  Placement placement; // set by the plan
  // Set by the plan, if it starts a stage: the look-ups that can be foreseen, and their name for its output.
  Vec(Lookup) lookups;
  Variable *scouted;
  union {
    Expr *items; // STEP_CREATE: a list
    struct {
      Expr *start, *end;
    } sequence;
    struct {
      FileFormat format;
      Settings settings;
    } read;
    struct {
      Block body;
      Lifecycle *lifecycle; // NULL unless it is a dofn
    } pardo;
    Expr *index; // STEP_PARTITION
    struct {
      Expr *time, *max_delay, *idle; // the last may be NULL
    } clock;
    struct {
      BeamWindowKind kind;
      Expr *size, *period, *offset;
      BeamTrigger trigger;
      Expr *early, *lateness;
      bool discards;
    } window;
    struct {
      Expr *threshold; // optional
      Step *reader;    // whose records it covers, or NULL
      Steps holds;
    } try;
    struct {
      FileFormat format;
      Settings settings;
      Expr *by, *value;
      Variable *row; // what the columns call the value
      Vec(Column) columns;
      Vec(OpenRecord) open_records;
    } write;
    struct { // STEP_GROUP, whose inputs are pairs
      bool is_cogroup;
      JoinKind join;
    };
    struct {
      Block prepare;
      Expr *key; // NULL for a global combine
      Vec(Combiner *) combiners;
      Variable *key_result, *has_input;
      Block finish; // emits the result, given those two and the combiners' results
    } combine;
    struct {
      Expr *key, *reverse;
    } sort;
    Expr *limit;
    struct {
      ViewKind kind;
      Variable *variable;
      Variable *set;  // a list view's items as the keys of a dict, if `in` is used on it
      Expr *argument; // a singleton's default, or the list that an assertion expects
    } view;
  };
};

typedef struct {
  Variable *variable; // its value is the default, or NULL
  const char *help, *default_text;
} Option;

typedef struct {
  Span span;
  Expr *min_ram;
} MemoryHint;

typedef struct {
  const Source *source;
  Vec(Option) options;
  Variables globals; // options too, in the order that they are computed
  Vec(Function *) functions;
  Steps steps;
  Vec(MemoryHint) memory_hints;
} Program;

static inline bool step_is_source(const Step *step) { return step->kind <= STEP_READ; }
static inline bool step_is_barrier(const Step *step) { return step->kind >= STEP_GROUP; }
static inline Collection *step_input(const Step *step) { return step->inputs.items[0]; }
static inline Collection *step_output(const Step *step) { return step->outputs.items[0]; }

// Whether it is only the plan's or a handler's bookkeeping.
static inline bool step_is_hidden(const Step *step) {
  return step->kind == STEP_TRY || step->kind == STEP_HOLD || step->kind == STEP_SPOOL;
}
// Whether it and the step before it are one to the user.
static inline bool step_continues(const Step *step) {
  return step->inputs.count && step->use && step->use == step_input(step)->producer->use;
}
// Whether it works on each window as a whole.
static inline bool step_groups(const Step *step) {
  return step->kind >= STEP_GROUP && step->kind <= STEP_LIMIT;
}
static inline const Step *step_windows(const Step *step) { return step_input(step)->timing.windows; }

// Whether a combiner is given optionals, and leaves out the null ones.
bool combiner_skips_nulls(const Combiner *combiner);

void step_add_input(Step *step, Collection *input);
Collection *step_add_output(Step *step, Type *type);
// NULL if the setting was not given.
Expr *setting_find(Settings settings, const char *name);
// Visits all the code that a step runs on its elements.
void walk_step(Walker *walker, Step *step);

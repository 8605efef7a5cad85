// Writes a plan as DOT. Each stage is a box with its composites nested inside; barriers stand between boxes.
#include "draw/draw.h"

#include <ctype.h>

enum { LINE_WIDTH = 44, MOST_LINES = 4, LONGEST_TYPE = 56 };

typedef struct {
  Builder dot;
  const Step **node_of; // by id: the first of the steps that the user wrote as one
  bool *is_barrier;     // by the id of such a first step: whether any of them is one
  int cluster_count;
} Drawing;

// As the inside of an HTML-like label, in which nothing of the user's text is markup.
static const char *escaped(const char *text, size_t size) {
  Builder out = {0};
  for (size_t i = 0; i < size; i++) {
    unsigned char c = (unsigned char)text[i];
    if (c == '\\')
      builder_add(&out, "\\\\", 2); // Graphviz expands \N and the like even here
    else if (c && strchr("<>&\"'[]", c))
      builder_format(&out, "&#%d;", c);
    else
      builder_add(&out, iscntrl(c) ? " " : &text[i], 1);
  }
  return builder_string(&out);
}

static size_t whole_characters(const char *text, size_t size) {
  while (size > 0 && (text[size] & 0xc0) == 0x80) size--;
  return size;
}

static const char *shortened(const char *text, size_t most) {
  return strlen(text) <= most ? escaped(text, strlen(text))
                              : format("%s&#8230;", escaped(text, whole_characters(text, most)));
}

static const char *one_line(Text source) {
  Builder line = {0};
  for (size_t i = 0; i < source.size && line.size <= (size_t)LINE_WIDTH * MOST_LINES; i++)
    if ((unsigned char)source.data[i] > ' ')
      builder_add(&line, &source.data[i], 1);
    else if (line.size && line.data[line.size - 1] != ' ')
      builder_add(&line, " ", 1);
  return builder_string(&line);
}

static const char *wrapped(const char *text) {
  Builder lines = {0};
  for (int count = 1; count < MOST_LINES && strlen(text) > LINE_WIDTH; count++) {
    const char *space = memrchr(text, ' ', LINE_WIDTH);
    size_t size = space && space > text ? (size_t)(space - text) : whole_characters(text, LINE_WIDTH);
    builder_format(&lines, "%s<br/>", escaped(text, size));
    text += size + (text[size] == ' ');
  }
  builder_format(&lines, "%s", shortened(text, LINE_WIDTH));
  return lines.data;
}

static const char *colour_of(const Drawing *d, const Step *step) {
  if (step_is_source(step)) return "#dcefdc";
  if (d->is_barrier[step->id]) return "#fde7c4";
  if (step->kind == STEP_WRITE) return "#dbe7fb";
  return step->kind == STEP_TRY ? "#fbdcdc" : "#ffffff";
}

static void draw_step(Drawing *d, const Step *step) {
  const char *code = step->kind == STEP_TRY     ? "with_exception_handling"
                     : step->kind == STEP_SPOOL ? "kept until a view is ready"
                                                : wrapped(one_line(span_text(step->span)));
  const char *label = step->label && !step_is_hidden(step) ? step->label : NULL;
  builder_format(&d->dot,
                 "  s%d [fillcolor=\"%s\" label=<%s<font face=\"monospace\" point-size=\"10\">%s</font>>]\n",
                 step->id, colour_of(d, step),
                 label && *label ? format("<b>%s</b><br/>", shortened(label, LONGEST_TYPE)) : "", code);
}

static bool is_inside(const Composite *inner, const Composite *outer) {
  while (inner && inner != outer) inner = inner->outer;
  return inner == outer;
}

static void open_composites(Drawing *d, const Composite *wanted, const Composite *open) {
  if (wanted == open) return;
  open_composites(d, wanted->outer, open);
  builder_format(&d->dot, "  subgraph cluster_%d { label=<%s > style=\"rounded,dashed\" color=\"#777777\"\n",
                 ++d->cluster_count, shortened(wanted->name, LONGEST_TYPE));
}

// `steps` are in program order, so those of one composite are together.
static void draw_steps(Drawing *d, Steps steps) {
  const Composite *open = NULL;
  vec_each (step, steps) {
    for (; open && !is_inside(step->composite, open); open = open->outer) builder_format(&d->dot, "  }\n");
    open_composites(d, step->composite, open);
    open = step->composite;
    draw_step(d, step);
  }
  for (; open; open = open->outer) builder_format(&d->dot, "  }\n");
}

static void draw_stages(Drawing *d, const Plan *plan) {
  bool *is_drawn = allocate((size_t)plan->program->steps.count);
  for (int i = 0; i < plan->stages.count; i++) {
    const Stage *stage = plan->stages.items[i];
    Steps own = {0};
    for (int at = -1; at < stage->steps.count; at++) {
      Step *step = at < 0 ? stage->source : stage->steps.items[at];
      if (d->node_of[step->id] == step && !d->is_barrier[step->id] && !is_drawn[step->id])
        vec_push(&own, step);
      is_drawn[step->id] = true;
    }
    if (own.count == 0) continue;
    builder_format(&d->dot,
                   "  subgraph cluster_%d { label=\"stage %d\" style=\"rounded,filled\" color=\"#bbbbbb\" "
                   "fillcolor=\"#f6f6f6\"\n",
                   ++d->cluster_count, i + 1);
    draw_steps(d, own);
    builder_format(&d->dot, "  }\n");
  }
  Steps barriers = {0};
  vec_each (step, plan->program->steps)
    if (d->is_barrier[step->id]) vec_push(&barriers, step);
  draw_steps(d, barriers);
}

static const char *output_name(const Collection *collection) {
  while (collection->producer->kind == STEP_HOLD) collection = step_input(collection->producer);
  if (collection->producer->kind == STEP_PARTITION) return format("%d: ", collection->position);
  if (collection->tag) return format("%s: ", collection->tag);
  return collection->producer->kind == STEP_TRY && collection->position ? "failures: " : "";
}

static void draw_edge(Drawing *d, const Step *from, const Step *to, const char *text, const char *style) {
  if (d->node_of[from->id] != d->node_of[to->id])
    builder_format(&d->dot, "  s%d -> s%d [label=< %s >%s]\n", d->node_of[from->id]->id,
                   d->node_of[to->id]->id, shortened(text, LONGEST_TYPE), style);
}

static void draw_edges(Drawing *d, const Step *step) {
  vec_each (input, step->inputs)
    draw_edge(d, input->producer, step, format("%s%s", output_name(input), type_text(input->type)), "");
  vec_each (view, step->needs.views)
    draw_edge(d, view, step,
              format("%s: %s", view->view.variable->name, type_text(view->view.variable->type)),
              " style=dashed");
  if (step->kind == STEP_TRY && step->try.reader)
    draw_edge(d, step->try.reader, step, "bad records", " style=dotted");
}

Text draw_plan(const Plan *plan) {
  Steps steps = plan->program->steps;
  Drawing d = {.node_of = allocate(sizeof(Step *) * (size_t)steps.count),
               .is_barrier = allocate((size_t)steps.count)};
  vec_each (step, steps) {
    d.node_of[step->id] =
        step->kind == STEP_HOLD || step_continues(step) ? d.node_of[step_input(step)->producer->id] : step;
    d.is_barrier[d.node_of[step->id]->id] |= step_is_barrier(step);
  }
  builder_format(
      &d.dot,
      "digraph pipeline {\n"
      "  graph [fontname=\"sans-serif\" fontsize=11 fontcolor=\"#555555\" labeljust=l ranksep=0.3]\n"
      "  node [fontname=\"sans-serif\" fontsize=11 shape=box style=\"rounded,filled\" color=\"#555555\" "
      "margin=\"0.18,0.08\"]\n"
      "  edge [fontname=\"sans-serif\" fontsize=9 color=\"#555555\" fontcolor=\"#555555\" arrowsize=0.7]\n");
  draw_stages(&d, plan);
  vec_each (step, steps) draw_edges(&d, step);
  builder_format(&d.dot, "}\n");
  return (Text){d.dot.data, d.dot.size};
}

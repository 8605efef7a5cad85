// Words for errors, and help for people who come from Beam's Python and Java SDKs.
#include "check/checker.h"

enum { MOST_WORK = 8000000, MOST_NOTES = 6 };

static const struct {
  const char *word, *help;
} foreign_words[] = {
    {"True", "write `true`"},
    {"False", "write `false`"},
    {"None", "write `null`"},
    {"nil", "write `null`"},
    {"beam", "transforms need no prefix: write `Map(...)`, not `beam.Map(...)`"},
    {"p", "there is no pipeline object: start with a source, as in `Create(1, 2) | Log()`"},
    {"pipeline", "there is no pipeline object: start with a source, as in `Create(1, 2) | Log()`"},
    {"self", "a dofn's fields are used by their bare names"},
    {"this", "a dofn's fields are used by their bare names"},
    {"print", "print a collection with `| Log()`"},
    {"range", "write `a..b` in a loop, or `GenerateSequence(a, b)` for a collection"},
    {"str", "write `string`"},
    {"String", "write `string`"},
    {"Integer", "write `int`"},
    {"Long", "write `int`"},
    {"long", "write `int`"},
    {"Double", "write `float`"},
    {"double", "write `float`"},
    {"Boolean", "write `bool`"},
    {"boolean", "write `bool`"},
    {"datetime", "write `timestamp`"},
    {"date", "dates and times are of type `timestamp`"},
    {"Optional", "write `T?`"},
    {"KV", "a pair is written `(key, value)`"},
    {"strip", "write `trim`"},
    {"length", "write `len(x)`"},
    {"size", "write `len(x)`"},
    {"append", "write `xs.push(x)`"},
    {"pop", "take the last item with `xs[-1]`, and drop it with `xs = xs[:-1]`"},
    {"extend", "write `xs += ys`"},
    {"contains", "write `part in whole`"},
    {"equals", "write `a == b`"},
    {"items", "a dict iterates as pairs: `for (key, value) in d`"},
    {"format", "write an f-string: `f\"{x:.2f}\"`"},
    {"toUpperCase", "write `upper`"},
    {"toLowerCase", "write `lower`"},
    {"apply", "apply a transform with `|`: `lines | Map(f)`"},
    {"MapElements", "write `Map(f)`"},
    {"MapTuple", "`Map((key, value) => ...)` unpacks a pair"},
    {"FlatMapElements", "write `FlatMap(f)`"},
    {"Create.of", "write `Create(1, 2, 3)`"},
    {"math", "functions need no prefix: write `sqrt(x)`"},
    {"Math", "functions need no prefix: write `sqrt(x)`"},
    {"re", "write `matches(s, re)`, `find_all(s, re)`, `replace_all(s, re, with)` or `captures(s, re)`"},
    {"json", "write `parse_json(s, Type)` or `to_json(x)`"},
    {"TextIO", "write `ReadFromText(path)` or `WriteToText(path)`"},
    {"assert_that", "write `| PAssert.ContainsInAnyOrder(...)`"},
    {"AsIter", "write `AsList()`"},
};

Span user_span(Checker *c, Span span) {
  for (Expansion *use = c->at.expansion; use && span.source && span.source->is_prelude; use = use->outer)
    span = use->span;
  return span;
}

// A composite that uses itself is noted once.
static bool is_repeat(const Expansion *use) {
  return use->outer && use->outer->span.source == use->span.source &&
         use->outer->span.start == use->span.start;
}

Diagnostic *error_at(Checker *c, Span span, const char *template, ...) {
  if (c->is_stopped) return NEW(Diagnostic, .span = span);
  va_list arguments;
  va_start(arguments, template);
  const char *message = format_list(template, arguments);
  va_end(arguments);
  Diagnostic *diagnostic = diagnostic_error(c->diagnostics, user_span(c, span), "%s", message);
  for (Expansion *use = c->at.expansion; use && diagnostic->notes.count < MOST_NOTES; use = use->outer)
    if (!use->is_prelude && !is_repeat(use))
      diagnostic_note(diagnostic, use->span, "in this use of `%s`", use->name);
  return diagnostic;
}

void suggest(Diagnostic *diagnostic, const char *word, Strings candidates) {
  const char *closest = closest_word(word, candidates);
  if (closest) diagnostic_help(diagnostic, "did you mean `%s`?", closest);
  for (int i = 0; i < COUNT_OF(foreign_words); i++)
    if (same(foreign_words[i].word, word)) diagnostic_help(diagnostic, "%s", foreign_words[i].help);
}

const char *plural(int count, const char *noun) {
  return format("%d %s%s", count, noun, count == 1 ? "" : "s");
}

const char *meaning_phrase(const Meaning *meaning) {
  switch (meaning->kind) {
  case MEANING_ERROR:
  case MEANING_NOTHING: return "nothing";
  case MEANING_VALUE: return type_phrase(meaning->value->type);
  case MEANING_TYPE: return "a type";
  case MEANING_COLLECTION: return format("a PCollection[%s]", type_text(meaning->collection->type));
  case MEANING_GROUP: {
    bool holds_collections = meaning->members.items[0].meaning->kind == MEANING_COLLECTION;
    return format("a group of %s", plural(meaning->members.count, holds_collections ? "collection" : "part"));
  }
  case MEANING_FUNCTION:
  case MEANING_BUILTIN: return "a function";
  case MEANING_COMPOSITE:
  case MEANING_PRIMITIVE: return "a transform";
  case MEANING_DOFN:
  case MEANING_DOFN_USE: return "a dofn";
  case MEANING_MAKER:
  case MEANING_MADE:
    return meaning->made.maker->makes == MAKES_COMBINER  ? "a combiner"
           : meaning->made.maker->makes == MAKES_WINDOWS ? "a windowing"
                                                         : "a trigger";
  }
  __builtin_unreachable();
}

bool keep_working(Checker *c, Span span) {
  if (++c->work > MOST_WORK) {
    error_at(c, span,
             "the program is too large: its loops and composites expand past the limit of 100,000 steps "
             "or 8,000,000 expressions");
    c->is_stopped = true;
  }
  return !c->is_stopped;
}

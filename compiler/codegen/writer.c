// Lines, names and literals of C.
#include "codegen/writer.h"

#include <ctype.h>

enum { LONGEST_NAME = 40, DEEPEST_INDENT = 40, HUGE_FUNCTION_BYTES = 200000 };

static const char reserved[] = " alignas alignof asm auto bool break case char const constexpr continue "
                               "default do double else enum extern false"
                               " float for goto i386 if inline int linux long main mips nullptr offsetof "
                               "register restrict return short signed sizeof"
                               " static static_assert struct switch thread_local true typedef typeof union "
                               "unix unsigned void volatile while"
                               " va_arg va_copy va_end va_list va_start memcpy memset strlen ";

static bool is_name_byte(char c) { return isalnum((unsigned char)c) || c == '_'; }

bool is_identifier(const char *expression) {
  const char *at = expression;
  while (is_name_byte(*at)) at++;
  return !*at && !isdigit((unsigned char)*expression);
}

static char *sanitized(const char *name) {
  char *safe = format("%.*s", LONGEST_NAME, name);
  for (char *at = safe; *at; at++)
    if (!is_name_byte(*at)) *at = '_';
  return safe;
}

// Capitals are left to types and macros, and `_t` and `beam` to the headers.
const char *c_identifier(const char *name) {
  const char *safe = sanitized(name);
  size_t size = strlen(safe);
  if (!islower((unsigned char)*safe) || strncmp(safe, "beam", 4) == 0) return format("v_%s", safe);
  return strstr(reserved, format(" %s ", safe)) || (size > 2 && same(safe + size - 2, "_t"))
             ? format("%s_", safe)
             : safe;
}

static const char *unique_among(Map *taken, const Map *others, const char *name) {
  int *suffix = map_get(taken, name);
  if (!suffix) map_put(taken, name, suffix = NEW(int, 0));
  for (;;) {
    const char *candidate = ++*suffix == 1 ? name : format("%s_%d", name, *suffix);
    if ((others && map_get(others, candidate)) || (*suffix > 1 && map_get(taken, candidate))) continue;
    if (*suffix > 1) map_put(taken, candidate, NEW(int, 1));
    return candidate;
  }
}

const char *unique_name(Map *taken, const char *name) { return unique_among(taken, NULL, name); }

const char *file_name(CFile *file, const char *hint) {
  return unique_among(&file->names, &file->local_names, sanitized(hint));
}

const char *out_name(Out *out, const char *hint) {
  const char *name = unique_among(&out->names, &out->file->names, c_identifier(hint));
  map_put(&out->file->local_names, name, name);
  return name;
}

const char *c_string(Text text) {
  Builder literal = {0};
  builder_add(&literal, "\"", 1);
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.data[i];
    bool is_trigraph = c == '?' && i > 0 && text.data[i - 1] == '?';
    if (c == '"' || c == '\\' || is_trigraph)
      builder_format(&literal, "\\%c", c);
    else if (c == '\n' || c == '\t')
      builder_add(&literal, c == '\n' ? "\\n" : "\\t", 2);
    else if (c < ' ' || c > '~')
      builder_format(&literal, "\\%03o", c);
    else
      builder_add(&literal, (const char *)&c, 1);
  }
  builder_add(&literal, "\"", 1);
  return literal.data;
}

// No line end, backslash or trigraph may carry the text out of its comment.
const char *c_comment(const char *text) {
  char *safe = format("%.200s", text);
  for (char *at = safe; *at; at++)
    if (*at < ' ' || *at > '~' || *at == '\\' || (*at == '?' && at[1] == '?')) *at = '_';
  return safe;
}

const char *bare(const char *expression) {
  if (*expression != '(') return expression;
  const char *at = expression;
  for (int depth = 0; *at; at++) {
    if (*at == '"')
      for (at++; *at != '"'; at++) at += *at == '\\';
    depth += (*at == '(') - (*at == ')');
    if (depth == 0) break;
  }
  return at[1] ? expression : format("%.*s", (int)(at - expression - 1), expression + 1);
}

void file_add(CFile *file, Section section, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  builder_format(&file->sections[section], "%s\n", format_list(template, arguments));
  va_end(arguments);
}

void file_include(CFile *file, const char *header) {
  if (!strstr(builder_string(&file->sections[SECTION_INCLUDES]), header))
    file_add(file, SECTION_INCLUDES, "#include \"%s\"", header);
}

Out *out_new(CFile *file) { return NEW(Out, .file = file, .depth = 1); }

Line *out_reserve(Out *out) {
  vec_push(&out->lines, NEW(Line, .depth = out->depth, .origin = out->origin));
  return out->lines.items[out->lines.count - 1];
}

void out_line(Out *out, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  out_reserve(out)->text = format_list(template, arguments);
  va_end(arguments);
}

void out_open(Out *out, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  const char *head = format_list(template, arguments);
  va_end(arguments);
  out_line(out, "%s%s{", head, *head ? " " : "");
  if (++out->depth > out->file->nesting) out->file->nesting = out->depth;
}

void out_close(Out *out) {
  out->depth--;
  out_line(out, "}");
}

void out_else(Out *out) {
  out->depth--;
  out_open(out, "} else");
}

void out_locate(Out *out, Span origin) {
  if (origin.source) out->origin = origin;
}

void out_comment(Out *out, const char *text) { out_line(out, "// %s", c_comment(text)); }

void out_note_declared(Out *out, const char *name) { out_reserve(out)->declares = name; }

static const char *declarator(const char *type, const char *name) {
  return format("%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

const char *out_declare(Out *out, const char *type, const char *hint, const char *value) {
  const char *name = out_name(out, hint);
  out_line(out, "%s%s%s;", declarator(type, name), value ? " = " : "", value ? bare(value) : "");
  out_note_declared(out, name);
  return name;
}

const char *out_parameter(Out *out, const char *type, const char *hint) {
  const char *name = out_name(out, hint);
  vec_push(&out->parameters, declarator(type, name));
  out_note_declared(out, name);
  return name;
}

// Counts each name that a line mentions, other than as a member or as what a plain assignment changes.
static void count_mentions(Map *counts, const char *line) {
  const char *at = line;
  while (is_name_byte(*at) || *at == '.') at++;
  if (strncmp(at, " = ", 3) != 0) at = line;
  while (*at && strncmp(at, "//", 2) != 0) {
    const char *start = at;
    if (*at == '"')
      for (at++; *at != '"'; at++) at += *at == '\\';
    if (!is_name_byte(*at++)) continue;
    while (is_name_byte(*at)) at++;
    if (start > line && (start[-1] == '.' || (start[-1] == '>' && start[-2] == '-'))) continue;
    const char *name = text_copy(start, (size_t)(at - start)).data;
    int *count = map_get(counts, name);
    if (count)
      ++*count;
    else
      map_put(counts, name, NEW(int, 1));
  }
}

static const char *line_directive(const Out *out, Span origin) {
  if (!out->file->maps_lines) return "";
  return origin.source ? format("#line %d %s\n", span_line(origin), c_string(text_of(origin.source->path)))
                       : "#line 1 \"<generated>\"\n";
}

static const char *function_text(const Out *out) {
  Map counts = {0};
  const char *parameters = out->parameters.count ? strings_join(out->parameters, ", ") : "void";
  count_mentions(&counts, parameters);
  vec_each (line, out->lines)
    if (line->text) count_mentions(&counts, line->text);
  Builder text = {0};
  builder_format(&text, "(%s) {\n", parameters);
  vec_each (line, out->lines) {
    const int *count = line->declares ? map_get(&counts, line->declares) : NULL;
    const char *content = count && *count == 1 ? format("(void)%s;", line->declares) : line->text;
    if (content)
      builder_format(&text, "%s%*s%s\n", line_directive(out, line->origin),
                     2 * (line->depth < DEEPEST_INDENT ? line->depth : DEEPEST_INDENT), "", content);
  }
  builder_format(&text, "%s}\n", line_directive(out, (Span){0}));
  out->file->is_huge |= text.size > HUGE_FUNCTION_BYTES;
  return text.data;
}

void out_finish(Out *out, const char *comment, const char *result, const char *name) {
  if (comment) file_add(out->file, SECTION_FUNCTIONS, "// %s", c_comment(comment));
  file_add(out->file, SECTION_FUNCTIONS, "%s%s", declarator(result, name), function_text(out));
}

const char *out_finish_shared(Out *out, const char *result, const char *hint) {
  const char *text = function_text(out), *key = format("%s%s", result, text),
             *name = map_get(&out->file->functions, key);
  if (name) return name;
  map_put(&out->file->functions, key, name = file_name(out->file, hint));
  file_add(out->file, SECTION_FUNCTIONS, "%s%s", declarator(result, name), text);
  return name;
}

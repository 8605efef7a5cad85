// Compiling, caching and running regular expressions.
#include "value/regex.h"

#include "value/regex_words.h"
#include "value/text.h"
#include "value/utf8.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
  CACHE_SETS = 128,
  CACHE_WAYS = 8,
  FIRST_STACK = 1 << 20,
  LARGEST_STACK = 1 << 30,
  STACK_GROWTH = 4,
  BASE_STEPS = 100 * 1000 * 1000,
  STEPS_PER_BYTE = 16,
  COMMON_OPTIONS = PCRE2_NEVER_BACKSLASH_C | PCRE2_ALT_CIRCUMFLEX,
};

typedef struct {
  pcre2_code *code;
  bool has_tried_jit, has_jit;
} Program;

struct BeamRegex {
  Program unicode;
  Program ascii; // quicker, for ASCII text; it has no code if it might match differently
  pcre2_match_data *match;
  const size_t *spans; // the start and end of each group of `match`
  int groups;
  BeamOpenings openings;
  BeamString required_word;
  BeamString pattern;
  char pattern_bytes[];
};

typedef struct {
  BeamRegexCache inlined;
  BeamRegex *recent[CACHE_SETS][CACHE_WAYS]; // newest first in each set
  pcre2_match_context *limits;
  pcre2_jit_stack *stack; // NULL while PCRE2's small default is enough
  size_t stack_size;
} Cache;

static void *allocated(void *memory) {
  if (!memory) beam_die("out of memory");
  return memory;
}

static Cache *cache_of(BeamContext *cx) {
  if (!cx->regexes) {
    Cache *cache = beam_calloc(1, sizeof(Cache));
    cache->limits = allocated(pcre2_match_context_create(NULL));
    cx->regexes = &cache->inlined;
  }
  return (Cache *)cx->regexes;
}

typedef struct {
  char text[128];
} Message;

static Message message_of(int error) {
  Message message = {""};
  pcre2_get_error_message(error, (PCRE2_UCHAR *)message.text, sizeof message.text);
  return message;
}

static bool is_ascii(BeamString text) { return beam_ascii_prefix(text.data, text.size) == text.size; }

// On ASCII text, Unicode mode matters only to properties, POSIX classes, verbs, and characters that are not
// ASCII, which may be given by number and may have an ASCII letter as their other case.
static bool means_the_same_in_ascii(BeamString pattern) {
  if (!is_ascii(pattern) || beam_contains(pattern, BEAM_STRING("[:")) ||
      beam_contains(pattern, BEAM_STRING("(*")))
    return false;
  for (size_t i = 1; i < pattern.size; i++)
    if (pattern.data[i - 1] == '\\' && strchr("pPXNxo01234567", pattern.data[i])) return false;
  return true;
}

static pcre2_code *compile_code(BeamString pattern, uint32_t options, int *error, size_t *offset) {
  return pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, COMMON_OPTIONS | options, error, offset, NULL);
}

static BeamRegex *compile(BeamContext *cx, BeamString pattern) {
  int error;
  size_t offset;
  pcre2_code *code = compile_code(pattern, PCRE2_UTF | PCRE2_UCP, &error, &offset);
  if (!code) {
    beam_set_cause(cx, "bad regex %s: %s at position %lld", beam_quoted(cx, pattern), message_of(error).text,
                   (long long)beam_string_length((BeamString){pattern.data, offset}));
    return NULL;
  }
  BeamRegex *regex = beam_calloc(1, sizeof(BeamRegex) + pattern.size + BEAM_SLACK);
  regex->unicode.code = code;
  if (means_the_same_in_ascii(pattern)) regex->ascii.code = compile_code(pattern, 0, &error, &offset);
  regex->match = allocated(pcre2_match_data_create_from_pattern(code, NULL));
  regex->spans = pcre2_get_ovector_pointer(regex->match);
  regex->groups = (int)pcre2_get_ovector_count(regex->match) - 1;
  regex->pattern = (BeamString){memcpy(regex->pattern_bytes, pattern.data, pattern.size), pattern.size};
  beam_find_openings(regex->pattern, &regex->openings);
  regex->required_word = beam_required_word(regex->pattern);
  return regex;
}

static void free_regex(BeamRegex *regex) {
  if (!regex) return;
  pcre2_code_free(regex->unicode.code);
  pcre2_code_free(regex->ascii.code);
  pcre2_match_data_free(regex->match);
  free(regex);
}

bool beam_regex(BeamContext *cx, BeamString pattern, BeamRegex **result) {
  BeamRegex **set = cache_of(cx)->recent[XXH3_64bits(pattern.data, pattern.size) % CACHE_SETS];
  size_t way = 0;
  while (way < CACHE_WAYS && !(set[way] && beam_string_equal(set[way]->pattern, pattern))) way++;
  *result = way < CACHE_WAYS ? set[way] : compile(cx, pattern);
  if (!*result) return false;
  if (way == CACHE_WAYS) free_regex(set[--way]);
  memmove(set + 1, set, way * sizeof(BeamRegex *));
  set[0] = *result;
  return true;
}

BeamRegex *beam_compile_constant_regex(BeamContext *cx, int slot, BeamString pattern) {
  BeamRegexCache *cache = &cache_of(cx)->inlined;
  if (slot >= cache->constant_count) {
    cache->constants = beam_realloc(cache->constants, ((size_t)slot + 1) * sizeof(BeamRegex *));
    while (cache->constant_count <= slot) cache->constants[cache->constant_count++] = NULL;
  }
  return cache->constants[slot] = compile(cx, pattern);
}

void beam_regex_cache_free(BeamContext *cx) {
  Cache *cache = (Cache *)cx->regexes;
  if (!cache) return;
  for (int slot = 0; slot < cache->inlined.constant_count; slot++) free_regex(cache->inlined.constants[slot]);
  for (int set = 0; set < CACHE_SETS; set++)
    for (int way = 0; way < CACHE_WAYS; way++) free_regex(cache->recent[set][way]);
  pcre2_match_context_free(cache->limits);
  pcre2_jit_stack_free(cache->stack);
  free(cache->inlined.constants);
  free(cache);
  cx->regexes = NULL;
}

int beam_regex_groups(const BeamRegex *regex) { return regex->groups; }

// One regex at work on one text.
typedef struct {
  BeamContext *cx;
  Cache *cache;
  BeamRegex *regex;
  const Program *program;
  BeamString text;
} Search;

static void compile_to_machine_code(Program *program) {
  size_t size = 0;
  if (pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0)
    pcre2_pattern_info(program->code, PCRE2_INFO_JITSIZE, &size);
  program->has_tried_jit = true;
  program->has_jit = size > 0;
}

BEAM_INLINE Search begin_search(BeamContext *cx, BeamString text, BeamRegex *regex) {
  Cache *cache = cache_of(cx);
  Program *program = regex->ascii.code && is_ascii(text) ? &regex->ascii : &regex->unicode;
  if (!program->has_tried_jit) compile_to_machine_code(program);
  pcre2_set_match_limit(cache->limits,
                        (uint32_t)BEAM_MIN(BASE_STEPS + STEPS_PER_BYTE * text.size, UINT32_MAX));
  return (Search){cx, cache, regex, program, text};
}

static bool grow_stack(Cache *cache) {
  size_t size = cache->stack ? cache->stack_size * STACK_GROWTH : FIRST_STACK;
  pcre2_jit_stack *stack = size <= LARGEST_STACK ? pcre2_jit_stack_create(FIRST_STACK, size, NULL) : NULL;
  if (!stack) return false;
  pcre2_jit_stack_free(cache->stack);
  pcre2_jit_stack_assign(cache->limits, NULL, stack);
  cache->stack = stack;
  cache->stack_size = size;
  return true;
}

BEAM_COLD static bool give_up(const Search *search, int error) {
  BeamContext *cx = search->cx;
  Message reason = message_of(error);
  if (error == PCRE2_ERROR_MATCHLIMIT) reason = (Message){"it backtracks too much"};
  if (error == PCRE2_ERROR_JIT_STACKLIMIT) reason = (Message){"it needs too much memory"};
  return beam_fail(cx, "the regex %s gave up on %s: %s", beam_quoted(cx, search->regex->pattern),
                   beam_quoted(cx, search->text), reason.text);
}

BEAM_INLINE bool find(const Search *search, size_t start, uint32_t options, bool *found) {
  const BeamOpenings *openings = &search->regex->openings;
  if (openings->count && (!openings->ignores_case || search->program == &search->regex->ascii))
    start = beam_skip_to_opening(openings, search->text, start);
  int status;
  do {
    status = (search->program->has_jit ? pcre2_jit_match : pcre2_match)(
        search->program->code, (PCRE2_SPTR)search->text.data, search->text.size, start,
        options | PCRE2_NO_UTF_CHECK, search->regex->match, search->cache->limits);
  } while (status == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack(search->cache));
  *found = status >= 0;
  return *found || status == PCRE2_ERROR_NOMATCH || give_up(search, status);
}

static BeamString group_of(const Search *search, int group) {
  const size_t *span = search->regex->spans + 2 * group;
  if (span[0] == PCRE2_UNSET) return BEAM_STRING("");
  return (BeamString){search->text.data + span[0], span[1] - span[0]};
}

bool beam_matches(BeamContext *cx, BeamString text, BeamRegex *regex, bool *found) {
  // PCRE2 itself looks for a single character that it needs.
  if (regex->required_word.size > 1 && !beam_contains(text, regex->required_word))
    return *found = false, true;
  Search search = begin_search(cx, text, regex);
  return find(&search, 0, 0, found);
}

bool beam_captures(BeamContext *cx, BeamString text, BeamRegex *regex, BeamString *groups, bool *found) {
  Search search = begin_search(cx, text, regex);
  if (!find(&search, 0, 0, found)) return false;
  for (int i = 0; *found && i < regex->groups; i++) groups[i] = group_of(&search, i + 1);
  return true;
}

bool beam_find_all(BeamContext *cx, BeamString text, BeamRegex *regex, BeamList *result) {
  Search search = begin_search(cx, text, regex);
  *result = (BeamList){0};
  bool found;
  uint32_t options = 0;
  for (size_t start = 0; find(&search, start, options, &found); start = regex->spans[1]) {
    if (!found) return true;
    BeamString match = group_of(&search, 0);
    BEAM_PUSH(cx, *result, BeamString) = match;
    options = match.size ? 0 : PCRE2_NOTEMPTY_ATSTART;
  }
  return false;
}

// Fills the empty buffer and returns the number of replacements, or an error.
static int substitute(const Search *search, BeamString with, BeamBuffer *out) {
  const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                           PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_NO_UTF_CHECK;
  for (size_t needed = search->text.size;;) {
    char *room = beam_buffer_reserve(out, needed);
    size_t size = out->capacity;
    int status = pcre2_substitute(search->program->code, (PCRE2_SPTR)search->text.data, search->text.size, 0,
                                  options, search->regex->match, search->cache->limits, (PCRE2_SPTR)with.data,
                                  with.size, (PCRE2_UCHAR *)room, &size);
    if (status >= 0) out->size = size;
    if (status == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET && size > needed)
      needed = size;
    else if (status != PCRE2_ERROR_JIT_STACKLIMIT || !grow_stack(search->cache))
      return status;
  }
}

bool beam_replace_all(BeamContext *cx, BeamString text, BeamRegex *regex, BeamString with,
                      BeamString *result) {
  Search search = begin_search(cx, text, regex);
  int status = substitute(&search, with, beam_text_begin(cx));
  if (status == PCRE2_ERROR_NOSUBSTRING)
    return beam_fail(cx, "the replacement %s names a group that the regex %s lacks", beam_quoted(cx, with),
                     beam_quoted(cx, regex->pattern));
  if (status == PCRE2_ERROR_BADREPLACEMENT || status == PCRE2_ERROR_REPMISSINGBRACE)
    return beam_fail(cx, "bad replacement %s: write $1 or ${1} for a group and $$ for a dollar",
                     beam_quoted(cx, with));
  if (status < 0) return give_up(&search, status);
  *result = status ? beam_text_end(cx) : text;
  return true;
}

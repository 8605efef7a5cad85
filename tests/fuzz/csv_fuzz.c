// The CSV reader: the header, the rows and every kind of cell. The first byte chooses the settings.
#include "fuzz.h"

#include "io/csv_read.h"

#define OPTIONAL(type) (&(const BeamType){.kind = BEAM_KIND_OPTIONAL, .item = &(type)})

static const BeamField fields[] = {{BEAM_STRING_INIT("a"), 0, OPTIONAL(beam_type_string)},
                                   {BEAM_STRING_INIT("b"), 0, &beam_type_int},
                                   {BEAM_STRING_INIT("c"), 0, OPTIONAL(beam_type_float)},
                                   {BEAM_STRING_INIT("d"), 0, &beam_type_bool},
                                   {BEAM_STRING_INIT("e"), 0, OPTIONAL(beam_type_timestamp)},
                                   {BEAM_STRING_INIT("f"), 0, &beam_type_duration}};
static BeamType type = {.kind = BEAM_KIND_RECORD, .fields = fields};
static uint8_t choices;

static BeamSource *open_csv(BeamReadSettings settings) {
  static const BeamStep step = {"ReadFromCsv", "fuzz"};
  static BeamString nulls[] = {BEAM_STRING_INIT("-"), BEAM_STRING_INIT("-1")};
  settings.has_header = choices & 1;
  if (choices & 2) settings.decimal = choices & 4 ? BEAM_STRING(".") : BEAM_STRING(",");
  if ((settings.has_nulls = choices & 8)) settings.nulls = (BeamList){nulls, 2, NULL};
  type.field_count = choices & 16 ? 6 : 2;
  return beam_csv_source(&step, &type, settings);
}

// The inline readers are shortcuts, so they must agree with the general one.
static void check_shortcut(BeamContext *cx, const BeamCsvRows *rows, int field, BeamCell general) {
  BeamCell cell = {0};
  bool present = true;
  bool is_read = field == 0   ? beam_csv_string(cx, rows, field, &cell.string, &present)
                 : field == 1 ? beam_csv_int(cx, rows, field, &cell.integer, NULL)
                 : field == 2 ? beam_csv_float(cx, rows, field, &cell.real, &present)
                 : field == 3 ? beam_csv_bool(cx, rows, field, &cell.boolean, NULL)
                 : field == 4 ? beam_csv_timestamp(cx, rows, field, &cell.integer, &present)
                              : beam_csv_duration(cx, rows, field, &cell.integer, NULL);
  assert(general.state == (!is_read ? BEAM_CELL_FAILED : present ? BEAM_CELL_VALUE : BEAM_CELL_NULL));
  if (general.state == BEAM_CELL_VALUE)
    assert(field == 0   ? beam_string_equal(cell.string, general.string)
           : field == 3 ? cell.boolean == general.boolean
                        : cell.integer == general.integer);
}

static void describe_rows(BeamContext *cx, BeamBuffer *out) {
  for (BeamCsvRows rows = beam_csv_rows(cx); beam_next_row(cx, &rows);) {
    beam_append_printf(out, "\n%lld %d ", (long long)beam_source_line(cx), rows.is_sound);
    beam_append_string(out, beam_csv_row_text(&rows));
    for (int field = 0; rows.is_sound && field < type.field_count; field++)
      check_shortcut(cx, &rows, field,
                     beam_csv_parse_cell(cx, rows.layout, field, beam_csv_cell(&rows, field)));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  choices = *data;
  fuzz_reader((FuzzReader){open_csv, describe_rows}, data + 1, size - 1);
  return 0;
}

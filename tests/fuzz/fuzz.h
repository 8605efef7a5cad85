// What the fuzz targets share.
#pragma once

#include "io/read.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
  BeamSource *(*open)(BeamReadSettings);
  // Appends all that it learns from the records of the current bundle.
  void (*describe)(BeamContext *, BeamBuffer *);
} FuzzReader;

// Reads `data` as a file in one bundle and in many, and insists that the results are the same.
void fuzz_reader(FuzzReader reader, const uint8_t *data, size_t size);

// The points at which a program that is one task of a cluster's job differs from one that runs by itself.
#pragma once

#include "exec/stage.h"

struct BeamReader;
struct BeamWriter;

typedef struct {
  void (*start)(void);
  // The BeamFileParts that this task reads.
  BeamBuffer (*choose_files)(struct BeamReader *);
  // Changes the writer's path to this task's shard. False if the task does not feed it.
  bool (*choose_path)(struct BeamWriter *);
  void (*run_stage)(const BeamStage *, BeamSource *);
  bool (*await)(BeamSink *, bool is_check);
  // Whether this process is one that must have `bytes` of memory.
  bool (*needs_memory)(size_t bytes);
  // Returns whether this process is the one that reports on the whole job.
  bool (*finish)(void);
} BeamCluster;

// NULL unless the program was built for a cluster.
extern const BeamCluster *beam_cluster;

package dev.shunt.bench;

import dev.shunt.bench.work.Measurement;

/** What one variant of a workload gave in one set of fresh JVMs. */
record Round(Measurement measurement, Traffic traffic) {}

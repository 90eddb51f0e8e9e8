package dev.shunt.bench;

import dev.shunt.bench.work.Measurement;

/**
 * What one variant of a workload gave in one set of fresh JVMs.
 *
 * @param neighbourRate the neighbour's computations a second meanwhile, or 0 if there was none
 */
record Round(Measurement measurement, Traffic traffic, double neighbourRate) {}

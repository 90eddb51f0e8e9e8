/** A Spark job that shuffles between two executors. */
@NullMarked
package dev.shunt.apps.spark;

import org.jspecify.annotations.NullMarked;

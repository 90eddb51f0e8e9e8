/** PostgreSQL and Redis, each started in a temporary folder, and their usual clients. */
@NullMarked
package dev.shunt.apps.databases;

import org.jspecify.annotations.NullMarked;

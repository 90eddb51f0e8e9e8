/** One Kafka node, a producer and a consumer. */
@NullMarked
package dev.shunt.apps.kafka;

import org.jspecify.annotations.NullMarked;

/**
 * The second front end: turns the native calls of Netty's epoll transport into calls on the layers.
 */
@NullMarked
package dev.shunt.agent.netty;

import org.jspecify.annotations.NullMarked;

/** The front end for Netty's epoll transport: turns its native calls into calls on the layers. */
@NullMarked
package dev.shunt.agent.netty;

import org.jspecify.annotations.NullMarked;

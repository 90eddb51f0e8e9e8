package dev.shunt.bench.work;

/** Round trips in which both ends wait in a selector. */
final class SelectorEcho extends ChannelEcho {
  SelectorEcho() {
    super(SelectingChannel::new);
  }
}

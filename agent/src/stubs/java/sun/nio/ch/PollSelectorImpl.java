package sun.nio.ch;

abstract class PollSelectorImpl extends SelectorImpl {}

package sun.nio.ch;

abstract class EPollSelectorImpl extends SelectorImpl {}

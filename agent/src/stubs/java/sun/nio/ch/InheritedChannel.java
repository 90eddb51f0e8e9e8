package sun.nio.ch;

class InheritedChannel {}

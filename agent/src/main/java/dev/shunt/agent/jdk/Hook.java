package dev.shunt.agent.jdk;

/**
 * One change to a JDK method. None adds a member, so each also applies to a class that is already
 * loaded.
 */
final class Hook {
  enum Kind {
    /** Calls to the method go to the bridge instead. */
    REDIRECT,
    /** A dispatcher's method begins: {@code if (isHooked(this)) return bridge(arguments)}. */
    DIVERT,
    /** The method begins: {@code bridge(this, some arguments)}. */
    NOTIFY,
    /** The method begins: {@code if (bridge(this, arguments)) return 0 or this}. */
    PREEMPT
  }

  final Kind kind;
  final String owner;
  final String method;
  final String descriptor;
  final String bridgeMethod;
  final String bridgeDescriptor;

  private Hook(
      Kind kind,
      String owner,
      String method,
      String descriptor,
      String bridgeMethod,
      String bridgeDescriptor) {
    this.kind = kind;
    this.owner = owner;
    this.method = method;
    this.descriptor = descriptor;
    this.bridgeMethod = bridgeMethod;
    this.bridgeDescriptor = bridgeDescriptor;
  }

  static Hook redirect(String owner, String method, String descriptor) {
    return new Hook(Kind.REDIRECT, owner, method, descriptor, method, descriptor);
  }

  static Hook divert(String method, String descriptor) {
    return new Hook(Kind.DIVERT, "", method, descriptor, method, descriptor);
  }

  static Hook notify(String method, String descriptor, String bridgeDescriptor) {
    return new Hook(Kind.NOTIFY, "", method, descriptor, method, bridgeDescriptor);
  }

  static Hook preempt(
      String method, String descriptor, String bridgeMethod, String bridgeDescriptor) {
    return new Hook(Kind.PREEMPT, "", method, descriptor, bridgeMethod, bridgeDescriptor);
  }

  /** The method's name, with its class's where two classes have one of that name. */
  String label() {
    return method.equals("poll") ? owner.substring(owner.lastIndexOf('/') + 1) + ".poll" : method;
  }

  Hook to(String otherBridgeMethod) {
    return new Hook(kind, owner, method, descriptor, otherBridgeMethod, bridgeDescriptor);
  }

  boolean redirects(String calledOwner, String calledMethod, String calledDescriptor) {
    return kind == Kind.REDIRECT
        && method.equals(calledMethod)
        && owner.equals(calledOwner)
        && descriptor.equals(calledDescriptor);
  }
}

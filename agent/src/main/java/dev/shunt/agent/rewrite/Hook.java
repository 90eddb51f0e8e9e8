package dev.shunt.agent.rewrite;

/**
 * One change to a method of the JDK or of Netty. None adds a member, so each also applies to a
 * class that is already loaded.
 */
public final class Hook {
  enum Kind {
    /** Calls to the static method go to the bridge instead. */
    REDIRECT,
    /** The same for a method with a receiver, which becomes the first argument. */
    REDIRECT_VIRTUAL,
    /** A dispatcher's method begins: {@code if (isHooked(this)) return bridge(arguments)}. */
    DIVERT,
    /** The method begins: {@code bridge(this, some arguments)}. */
    NOTIFY,
    /** The same, and each return becomes {@code return returned(result)}. */
    AROUND,
    /** The method begins: {@code if (bridge(this, arguments)) return 0 or this}. */
    PREEMPT,
    /** The method, which may be static or a constructor, begins: {@code bridge()}. */
    ANNOUNCE
  }

  /** Announces each overload of a method. */
  public static final String ANY_DESCRIPTOR = "*";

  final Kind kind;
  final String owner;
  public final String method;
  public final String descriptor;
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

  public static Hook redirect(String owner, String method, String descriptor) {
    return new Hook(Kind.REDIRECT, owner, method, descriptor, method, descriptor);
  }

  public static Hook redirectVirtual(String owner, String method, String descriptor) {
    String operands = "(L" + owner + ";" + descriptor.substring(1);
    return new Hook(Kind.REDIRECT_VIRTUAL, owner, method, descriptor, method, operands);
  }

  public static Hook announce(String method, String descriptor, String bridgeMethod) {
    return new Hook(Kind.ANNOUNCE, "", method, descriptor, bridgeMethod, "()V");
  }

  public static Hook divert(String method, String descriptor) {
    return new Hook(Kind.DIVERT, "", method, descriptor, method, descriptor);
  }

  public static Hook notify(String method, String descriptor, String bridgeDescriptor) {
    return new Hook(Kind.NOTIFY, "", method, descriptor, method, bridgeDescriptor);
  }

  public static Hook around(String method, String descriptor, String bridgeDescriptor) {
    return new Hook(Kind.AROUND, "", method, descriptor, method, bridgeDescriptor);
  }

  public static Hook preempt(
      String method, String descriptor, String bridgeMethod, String bridgeDescriptor) {
    return new Hook(Kind.PREEMPT, "", method, descriptor, bridgeMethod, bridgeDescriptor);
  }

  /** Hooks of one label are alternatives: each is the shape that a method has in some JDKs. */
  String label() {
    return switch (method) {
      case "poll" -> owner.substring(owner.lastIndexOf('/') + 1) + ".poll";
      case "transferTo0" -> "transferTo";
      default -> method;
    };
  }

  public boolean isRedirect() {
    return kind == Kind.REDIRECT || kind == Kind.REDIRECT_VIRTUAL;
  }

  public Hook to(String otherBridgeMethod) {
    return new Hook(kind, owner, method, descriptor, otherBridgeMethod, bridgeDescriptor);
  }

  /** For a method whose parameters have types that the bridge cannot name. */
  public Hook taking(String otherBridgeDescriptor) {
    return new Hook(kind, owner, method, descriptor, bridgeMethod, otherBridgeDescriptor);
  }

  /** Whether it goes at the start of this method. */
  boolean begins(String name, String ownDescriptor, boolean isStatic) {
    return !isRedirect()
        && method.equals(name)
        && (descriptor.equals(ANY_DESCRIPTOR) || descriptor.equals(ownDescriptor))
        && (!isStatic || kind == Kind.ANNOUNCE);
  }

  public boolean redirects(String calledOwner, String calledMethod, String calledDescriptor) {
    return isRedirect()
        && method.equals(calledMethod)
        && owner.equals(calledOwner)
        && descriptor.equals(calledDescriptor);
  }
}

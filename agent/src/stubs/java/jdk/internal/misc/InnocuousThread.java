package jdk.internal.misc;

public final class InnocuousThread {
  public static native Thread newSystemThread(String name, Runnable work);
}

package dev.shunt.it.recipes;

/**
 * With {@code -Dplanted=true}, the code under each recipe has the bug that the recipe is to catch.
 */
final class Planted {
  static final boolean BUG = Boolean.getBoolean("planted");

  private Planted() {}
}

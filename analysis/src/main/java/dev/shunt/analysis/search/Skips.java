package dev.shunt.analysis.search;

import dev.shunt.analysis.Trouble;
import dev.shunt.core.options.FaultKind;
import dev.shunt.core.options.Places;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;

/** What the search leaves out: kinds of fault, and places in the program. */
final class Skips {
  private final List<String> kinds = new ArrayList<>();
  private final List<String> places = new ArrayList<>();

  Skips(List<String> typed) {
    for (String skip : typed.stream().map(String::strip).toList()) {
      if (skip.isEmpty()) {
        throw new Trouble("cannot skip nothing: give a kind of fault, a class, or File.java:LINE");
      }
      boolean isKind =
          Arrays.stream(FaultKind.values()).anyMatch(kind -> kind.label.equalsIgnoreCase(skip));
      (isKind ? kinds : places).add(skip);
    }
  }

  /** Returns false if that changes nothing. */
  boolean addPlace(String place) {
    return !place.isEmpty() && !places.contains(place) && places.add(place);
  }

  Schedule applyTo(Schedule schedule) {
    return schedule.with(
        schedule.rules().stream()
            .filter(rule -> kinds.stream().noneMatch(rule.split(":", -1)[0]::equalsIgnoreCase))
            .map(this::except)
            .toList());
  }

  private String except(String rule) {
    String list = Places.format(places);
    // Shrinking hands back rules that have been through here.
    if (list.isEmpty() || rule.contains(":except=" + list)) {
      return rule;
    }
    return rule.contains(":except=")
        ? rule.replaceFirst(":except=", Matcher.quoteReplacement(":except=" + list + "|"))
        : rule + ":except=" + list;
  }
}

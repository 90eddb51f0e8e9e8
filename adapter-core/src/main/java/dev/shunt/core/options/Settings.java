package dev.shunt.core.options;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Gathers values by key: from the agent's argument, else a property, else a variable. */
final class Settings {
  private static final String PROPERTY_PREFIX = "shunt.";
  static final String VARIABLE_PREFIX = "SHUNT_";

  /** What people type between options in place of a comma. */
  private static final String WRONG_SEPARATORS = "; \t\n:&|";

  private final List<String> keys = Option.keys();
  private final Map<String, Setting> values = new HashMap<>();

  Settings(String argument, Properties properties, Map<String, String> variables) {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      addVariable(variable.getKey(), variable.getValue());
    }
    for (String name : properties.stringPropertyNames()) {
      if (name.startsWith(PROPERTY_PREFIX)) {
        add(
            PROPERTY_PREFIX,
            name.substring(PROPERTY_PREFIX.length()),
            properties.getProperty(name));
      }
    }
    for (String pair : splitPairs(argument)) {
      refuseWrongSeparator(pair.strip());
      int equals = pair.indexOf('=');
      String key = (equals < 0 ? pair : pair.substring(0, equals)).strip();
      add("", key, equals < 0 ? "" : pair.substring(equals + 1));
    }
  }

  /** Null unless it was given. */
  @Nullable Setting find(Option option) {
    return values.get(option.key);
  }

  Setting get(Option option) {
    Setting given = find(option);
    return given != null ? given : new Setting(option.key, option.defaultText);
  }

  /** Otherwise the second option would silently become part of a name or a path. */
  private void refuseWrongSeparator(String pair) {
    int equals = pair.indexOf('=', pair.indexOf('=') + 1);
    for (; equals > 0; equals = pair.indexOf('=', equals + 1)) {
      for (String key : keys) {
        int start = equals - key.length();
        if (start > 0
            && pair.startsWith(key, start)
            && WRONG_SEPARATORS.indexOf(pair.charAt(start - 1)) >= 0) {
          throw new OptionException(
              "'" + pair + "' holds a second option, '" + key + "': separate options with commas");
        }
      }
    }
  }

  private void add(String prefix, String key, String value) {
    if (!keys.contains(key)) {
      String near = Spelling.near(key, keys);
      throw unknown(prefix + key, near == null ? null : prefix + near);
    }
    values.put(key, new Setting(prefix + key, value));
  }

  /** Scripts may have their own, such as SHUNT_HOME, so only a near miss is an error. */
  private void addVariable(String name, String value) {
    if (!name.startsWith(VARIABLE_PREFIX) || value.isEmpty()) {
      return;
    }
    String key =
        name.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '-');
    String nearest = Spelling.nearest(key, keys);
    int edits = Spelling.distance(key, nearest);
    if (edits == 0) {
      values.put(key, new Setting(name, value));
    } else if (edits <= (key.length() > 5 ? 2 : 1)) {
      throw unknown(name, Option.variableOf(nearest));
    }
  }

  private static OptionException unknown(String typed, @Nullable String near) {
    String hint = near == null ? "." : "; did you mean '" + near + "'?";
    return new OptionException(
        "unknown option '" + typed + "'" + hint + " 'shunt help options' lists them");
  }

  /** Splits only at a comma that another {@code key=} follows, so that a path may hold one. */
  private static List<String> splitPairs(String argument) {
    List<String> pairs = new ArrayList<>();
    for (String part : argument.split(",", -1)) {
      if (part.isBlank()) {
        continue;
      }
      if (pairs.isEmpty() || startsWithKey(part.strip())) {
        pairs.add(part);
      } else {
        pairs.add(pairs.remove(pairs.size() - 1) + "," + part);
      }
    }
    return pairs;
  }

  private static boolean startsWithKey(String part) {
    int equals = part.indexOf('=');
    for (int i = 0; i < equals; i++) {
      char c = part.charAt(i);
      if (!Character.isLetterOrDigit(c) && "-_. ".indexOf(c) < 0) {
        return false;
      }
    }
    return equals > 0;
  }
}

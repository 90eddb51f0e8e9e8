package dev.shunt.core.options;

import dev.shunt.core.text.Text;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code KIND[:KEY=VALUE]...} joined by {@code +}, or {@code @FILE} with one rule a line. */
public final class FaultRules {
  private static final String LEGAL = "legal";
  private static final List<String> LEGAL_KEYS =
      List.of(
          "port",
          "host",
          "from",
          "side",
          "process",
          "connection",
          "rate",
          "after",
          "until",
          "max",
          "time",
          "direction",
          "except");

  /** A colon goes on with their value, unless a key follows it. */
  private static final List<String> KEYS_WITH_COLONS = List.of("host", "from", "request", "answer");

  /**
   * In a rule with a text, where {@code #5} may be a part of that, a space must follow the sign.
   */
  private static final Pattern COMMENT = Pattern.compile("(^|\\s)#(\\s|$)|^\\s*#");

  private static final Pattern TEXT_KEY = Pattern.compile("(contains|except|request|answer)\\s*=");

  private FaultRules() {}

  public static List<FaultRule> parse(Setting setting, Map<String, String> variables) {
    List<FaultRule> rules = new ArrayList<>();
    if (List.of("off", "none").contains(setting.text())) {
      return rules;
    }
    for (String line : read(setting, variables).split("\\R", -1)) {
      // A plus before a digit continues a list of ports.
      for (String rule : withoutComment(line).split("\\+(?!\\d)", -1)) {
        if (!rule.isBlank()) {
          addRule(rules, rule.strip());
        }
      }
    }
    if (rules.isEmpty()) {
      throw setting.invalid("expected at least one rule");
    }
    return rules;
  }

  /** Without a channel, which would start the JDK's networking before the application does. */
  private static String read(Setting setting, Map<String, String> variables) {
    if (!setting.text().startsWith("@")) {
      return setting.text();
    }
    String path = HomePath.expand(setting.text().substring(1), variables);
    try (InputStream in = new FileInputStream(path)) {
      ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes());
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString().replace("\uFEFF", "");
    } catch (CharacterCodingException notText) {
      throw setting.invalid("the file is not in UTF-8");
    } catch (IOException unreadable) {
      throw setting.invalid(Text.causeOf(unreadable));
    }
  }

  private static String withoutComment(String line) {
    String rule = COMMENT.split(line + " ", 2)[0];
    String beforeSign = rule.split("\\s#", 2)[0];
    return TEXT_KEY.matcher(beforeSign).find() ? rule : beforeSign;
  }

  private static void addRule(List<FaultRule> rules, String text) {
    String[] parts = text.split(":", -1);
    String name = parts[0].strip().toLowerCase(Locale.ROOT);
    List<String> names = new ArrayList<>(List.of(LEGAL));
    int before = rules.size();
    for (FaultKind kind : FaultKind.values()) {
      names.add(kind.label);
      if (name.equals(kind.label)) {
        for (FaultKind part : kind.parts()) {
          rules.add(new FaultRule(text, kind, part, keys(text, parts, kind.keys())));
        }
      } else if (name.equals(LEGAL) && kind.legal) {
        rules.add(new FaultRule(text, kind, kind, keys(text, parts, LEGAL_KEYS)));
      }
    }
    if (rules.size() == before) {
      throw new OptionException(
          "unknown fault '"
              + parts[0]
              + "'"
              + Spelling.hint(name, names)
              + " 'shunt help faults' lists them"
              + (before > 0 && rules.get(before - 1).aim != null
                  ? ". In a text, write %2B for +"
                  : ""));
    }
  }

  private static Map<String, Setting> keys(String rule, String[] parts, List<String> valid) {
    Map<String, Setting> keys = new HashMap<>();
    for (int i = 1; i < parts.length; i++) {
      int equals = parts[i].indexOf('=');
      String key = (equals < 0 ? parts[i] : parts[i].substring(0, equals)).strip();
      if (equals < 0 && (parts[i - 1].contains("contains=") || parts[i - 1].contains("except="))) {
        throw new OptionException(
            "a colon ends a text, so write %3A for it in the fault '" + rule + "'");
      }
      if (!valid.contains(key)) {
        throw new OptionException(
            ("unknown key '" + key + "' in the fault '" + rule + "'" + Spelling.hint(key, valid))
                + (" It takes " + String.join(", ", valid)));
      }
      StringBuilder value = new StringBuilder(equals < 0 ? "" : parts[i].substring(equals + 1));
      while (KEYS_WITH_COLONS.contains(key)
          && i + 1 < parts.length
          && !parts[i + 1].contains("=")) {
        value.append(':').append(parts[++i]);
      }
      keys.put(key, new Setting(key + " in the fault '" + rule + "'", value.toString()));
    }
    return keys;
  }
}

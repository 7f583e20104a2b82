typedef struct {
  int sum;
  uint textHash;
  ushort fields;
  uchar isValid;
} Record;

// Parses one line of comma-separated integers and quoted strings.
kernel void parse(global const char *text, global const uint *lineStarts, global Record *records) {
  size_t line = get_global_id(0);
  global const char *p = text + lineStarts[line];
  Record record = {0, 2166136261u, 0, 1};
  while (*p != '\n') {
    char c = *p;
    if (c == '"') {
      for (p++; *p != '"'; p++) {
        if (*p == '\\')
          p++;
        record.textHash = (record.textHash ^ (uchar)*p) * 16777619u;
      }
      p++;
      record.fields++;
    } else if (c == '-' || (c >= '0' && c <= '9')) {
      int value = 0;
      if (c == '-')
        p++;
      while (*p >= '0' && *p <= '9')
        value = value * 10 + (*p++ - '0');
      record.sum += c == '-' ? -value : value;
      record.fields++;
    } else {
      if (c != ',' && c != ' ')
        record.isValid = 0;
      p++;
    }
  }
  records[line] = record;
}

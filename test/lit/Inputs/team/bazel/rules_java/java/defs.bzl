java_binary = native.java_binary
java_import = native.java_import

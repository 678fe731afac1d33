extern "C" int launch(int *Out);

extern "C" void a() { launch(nullptr); }

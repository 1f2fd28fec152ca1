mod encoder;
mod llm;
